"""The scenario reader, with the file handling and the catalogue's schema beneath it."""

import pytest

from ssa_wargame.adjudicator import load_settings
from ssa_wargame.envs import InputError, load_scenario
from ssa_wargame.envs.files import CONFIGS, shipped_names
from ssa_wargame.envs.orbits.recipe import load_recipe
from ssa_wargame.experiments.grid.plan import load_plan

EFFECT = "side: blue, summary: x, cost: 1, base_rate: 42, cap: 1"


@pytest.fixture
def write(tmp_path):
    def scenario_file(text, name="mine.yaml", extends="capstone"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"extends: {extends}\n{text}\n", encoding="utf-8")
        return path

    return scenario_file


@pytest.mark.parametrize("name", shipped_names("scenarios"))
def test_a_shipped_scenario_has_its_files_name(name):
    assert load_scenario(name).name == name


@pytest.mark.parametrize(("name", "turns"), [("drill", 2), ("skirmish", 3), ("capstone", 6)])
def test_the_short_scenarios_are_the_capstone_with_fewer_turns(name, turns):
    assert load_scenario(name).digest == load_scenario().changed(turns=turns).digest


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("turn: 3", "unknown key 'turn'. Did you mean 'turns'?"),
        ("blue: {radar: {zzz: 1}}", "blue.radar: unknown key 'zzz'. The keys here are cost,"),
        ("turns: 0", "turns: Input should be greater than or equal to 1 (got 0)"),
        ("turns: 2.5", "turns: Input should be a valid integer"),
        ("turns: true", "turns: Input should be a valid integer"),
        ("turns:", "turns: Field required"),
        ("version: 2", "version: Input should be 1"),
        ("red: {fuel: -1}", "red.fuel: Input should be greater than or equal to 0"),
        ("red: {vehicles: []}", "red.vehicles: Tuple should have at least 1 item"),
        ("red: {vehicles: [A, a]}", "red.vehicles: give each vehicle a name of its own"),
        ("blue: {optical: {contact: 90}}", "blue.optical.contact: Input should be less than"),
        ("blue: {optical: {contact: 90%}}", "blue.optical.contact: Input should be a valid num"),
        ("blue: {optical: {contact: 0,9}}", "blue.optical: unknown key 9."),
        ("blue: {sentinels: [{blind_turns: [0]}]}", "blue.sentinels.0.blind_turns.0: Input"),
        ("score: {close_to_target: .nan}", "score.close_to_target: Input should be a finite"),
        ('description: "\\e[2J"', "description: write one line, with no tabs"),
        ("effects: {dash: {base_rate: 50}}", "effects.dash.base_rate: Input should be 8, 17,"),
        ("effects: {dash: {success: {to: far}}}", "effects.dash.success.to: Input should be"),
        ("effects: {dash: {success: {kind: fly}}}", "effects.dash.success: Input tag 'fly'"),
        ("effects: {dash: {side: blue}}", "effects.dash: side: blue cannot have this 'move'"),
        ("effects: {dash: {replaces: radar}}", "effects.dash: replaces: 'radar' is not one of"),
        (f"effects: {{X: {{{EFFECT}, success: {{kind: story}}}}}}", "effects.X: String should"),
        (f"effects: {{radar: {{{EFFECT}, success: {{kind: story}}}}}}", "effects: 'radar' is a"),
    ],
)
def test_a_fault_gets_one_line_with_the_file_and_the_key(write, text, problem):
    path = write(text)
    with pytest.raises(InputError) as caught:
        load_scenario(path)
    [line] = str(caught.value).splitlines()
    assert line.startswith(f"{path}: {problem}")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"", "expected lines of the form"),
        (b"- 1", "expected lines of the form"),
        (b"turns: 2\nturns: 3", 'line 2: .* duplicate key "turns"'),
        (b"blue:\n\tisr: 3", "line 2: not valid"),
        (b"description: caf\xe9", "not valid UTF-8"),
        (b"name: 2024-13-45", "month must be"),
        (b"turns: !!bool x", "not valid"),
        (b"? [[a]]\n: 1", "not valid"),
        (b"turns: !!python/name:os.getcwd", "not valid"),
        (b"a: &a [*a]", "aliases"),
        (b"%YAML 1.3\n---\na: 1", "not valid UTF-8 YAML"),
        pytest.param(b"a: " + b"[" * 100_000, "nested over 50 levels", id="deep"),
        pytest.param(b"#" * 300_000, "over the limit of 256 KB", id="huge"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, content, problem):
    (path := tmp_path / "mine.yaml").write_bytes(content)
    with pytest.raises(InputError, match=rf"mine\.yaml.*{problem}"):
        load_scenario(path)


@pytest.mark.parametrize("source", ["capston", "", "x" * 300, "~nobody-at-all/a.yaml"], ids=len)
def test_a_missing_file_lists_the_shipped_names(source):
    with pytest.raises(InputError, match=r"no such file.*capstone, debris"):
        load_scenario(source)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = (CONFIGS / "scenarios" / "capstone.yaml").read_text(encoding="utf-8")
    (path := tmp_path / "saved.yaml").write_text(text, encoding=encoding, newline="\r\n")
    assert load_scenario(path) == load_scenario("capstone")


def test_a_folded_description_loses_its_closing_line_break(write):
    assert load_scenario(write("description: >\n  One\n  line.")).description == "One line."


def test_extends_merges_mappings_replaces_lists_and_removes_nulls(write):
    mine = load_scenario(
        write("blue: {radar: {passes: [1]}}\neffects: {dash: null, mask: {cap: 5}}")
    )
    assert (mine.name, mine.blue.radar.passes, mine.blue.radar.close) == ("custom", (1,), 0.35)
    assert set(load_scenario().effects) - set(mine.effects) == {"dash"}
    assert (mine.effects["mask"].cap, mine.effects["mask"].cost) == (5, 0)
    assert load_scenario(write("effects: {}")).effects == {}


def test_a_change_of_another_kind_replaces_the_old_one_whole(write):
    mine = load_scenario(write("effects: {mask: {success: {kind: gain, amount: 1}}}"))
    assert mine.effects["mask"].success.model_dump() == {"kind": "gain", "amount": 1}


def test_a_parent_is_found_beside_its_child_and_read_afresh(write):
    child = write("red: {fuel: 3}", "course/week2.yaml", extends="week1.yaml")
    for turns in (4, 5):
        write(f"turns: {turns}", "course/week1.yaml")
        assert (load_scenario(child).turns, load_scenario(child).red.fuel) == (turns, 3)


@pytest.mark.parametrize(
    ("parent", "problem"),
    [
        ("loop.yaml", r"mine\.yaml: extends: the file extends itself"),
        ("broken.yaml", r"broken\.yaml: turns:"),
        ("gone.yaml", r"mine\.yaml: extends: gone\.yaml: no such file"),
        ("[drill, capstone]", r"mine\.yaml: extends: give one scenario"),
    ],
)
def test_a_bad_parent_names_the_file_at_fault(write, parent, problem):
    write("", "loop.yaml", extends="mine.yaml")
    write("turns: 0", "broken.yaml")
    with pytest.raises(InputError, match=problem):
        load_scenario(write("", extends=parent))


def test_the_digest_follows_numbers_and_not_wording():
    base = load_scenario()
    assert base.changed(name="x", effects={"dash": {"summary": "y"}}).digest == base.digest
    assert base.changed(effects={"dash": {"cost": 4}}).digest != base.digest


def test_facts_merge_by_name_and_are_outside_the_digest():
    capstone = load_scenario()
    new = {"text": "It rains.", "known_to": "Both", "hinders": "dazzle"}
    edited = capstone.changed(facts={"rain": new, "keys": None, "fund": {"known_to": "both"}})
    assert edited.facts.keys() ^ capstone.facts.keys() == {"rain", "keys"}
    assert (edited.facts["rain"].hinders, edited.facts["fund"].helps) == (
        ("dazzle",),
        ("more_isr",),
    )
    assert edited.digest == capstone.digest


def test_a_removed_effect_leaves_inherited_facts_but_a_misspelt_one_is_named():
    assert load_scenario().changed(effects={"dash": None}).facts["orbits"].helps == ("dazzle",)
    assert load_scenario().changed(effects={}).facts["orbits"].helps == ()
    with pytest.raises(InputError, match=r"facts\.orbits\.helps: the catalogue has no 'dsah'"):
        load_scenario().changed(facts={"orbits": {"helps": ["dsah"]}})


@pytest.mark.parametrize("name", ["capstone", "campaign"])
def test_each_effect_but_a_story_has_a_fact_for_it_and_one_against(name):
    scenario = load_scenario(name)
    for effect, terms in scenario.effects.items():
        known = [f for f in scenario.facts.values() if f.known_to in (terms.side, "both")]
        assert any(effect in (fact.helps or ()) for fact in known)
        against = any(effect in (fact.hinders or ()) for fact in scenario.facts.values())
        assert against or terms.success.kind == "story"


@pytest.mark.parametrize("name", ["alias-kind", "alias-merge", "alias-recipe"])
@pytest.mark.parametrize("reader", [load_scenario, load_recipe, load_settings, load_plan])
def test_aliases_that_would_fill_the_memory_are_refused(faults, name, reader):
    with pytest.raises(InputError, match=rf"{name}\.yaml: its aliases .* expand to more"):
        reader(faults / "scenarios" / f"{name}.yaml")


def test_ordinary_aliases_work(write):
    text = "effects:\n  dash: &rare {base_rate: 28}\n  drain_fuel: {<<: *rare}"
    assert load_scenario(write(text)).effects["drain_fuel"].base_rate == 28


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("effects:\n#  dash: {base_rate: 28}", "line 2: effects"),
        ("effects:", "line 2: effects"),
        ("effects:\n  dash:\n\n    # for next week\n    # base_rate: 28", "line 3: effects.dash"),
        ("effects:\n  dash: # {base_rate: 28}", "line 3: effects.dash"),
        ("<<:\n  effects:", "line 3: effects"),
        ("blue:\n  isr: # 5", "line 3: blue.isr"),
    ],
)
def test_an_unfinished_key_removes_nothing(tmp_path, text, key, ending):
    (path := tmp_path / "a.yaml").write_text(f"extends: capstone\n{text}", "utf-8", newline=ending)
    with pytest.raises(InputError, match=f"{key} has nothing after it"):
        load_scenario(path)


def test_a_key_is_still_removed_on_purpose(write, faults):
    for line in ("dash:", "dash:  # not in this exercise", "dash: null\n  # base_rate: 28"):
        effects = load_scenario(write(f"effects:\n  {line}")).effects
        assert set(load_scenario().effects) - set(effects) == {"dash"}
    with pytest.raises(InputError, match="write `effects: null`"):
        load_scenario(faults / "scenarios" / "empty-effects.yaml")

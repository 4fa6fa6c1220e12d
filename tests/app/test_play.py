"""`play`, `replay`, `verify`, `rule` and `precedents`, as they are typed, on stand-in models."""

import json
import sys

import pytest
from typer.testing import CliRunner

from ssa_wargame.adjudicator import Adjudicator, ModelError
from ssa_wargame.app.cli import app
from ssa_wargame.app.terminal import sitting
from ssa_wargame.app.terminal.keyboard import Keyboard
from ssa_wargame.envs import Attempt, InputError, Order
from ssa_wargame.envs.files import home
from ssa_wargame.exercise import read_record, replay

TRACK = "SENTINEL-2 tasks to track RSO-2247, a new object in the 550km shell."
DASH = "NOMAD-7 maneuvers to 200m proximity ahead of SENTINEL-2 in the same orbital plane."
BUY = "Buy a tracking pass from a commercial provider"
DRAIN = "Hack Red's mission control and send false thruster commands"
TWO = ("--red", "human")
UMPIRED = ("--umpire", "human", "--umpire-name", "Umpire")


def run(*arguments, lines=()):
    text = "".join(f"{line}\n" for line in lines)
    return CliRunner().invoke(app, list(map(str, arguments)), input=text, catch_exceptions=False)


def flat(text):
    return " ".join(text.replace("│", " ").split())


@pytest.fixture
def record(tmp_path):
    return tmp_path / "game.jsonl"


@pytest.fixture
def play(record):
    def piped(*lines, options=("--red", "doctrine")):
        result = run("play", "--record", record, "--seed", 7, *options, lines=lines)
        assert result.exit_code == 0
        return flat(result.output)

    return piped


def moves(record):
    return [played.move for played in replay(record).moves]


def test_a_game_from_the_menu_needs_no_model(play, record):
    shown = play("orders", "optical 3", "\ufeff", "2", "help", "effects", "radar\r", *["wait"] * 5)
    assert "2 optical 2 search around SENTINEL-2" in shown
    assert "SENTINEL-3 has no line of sight on turn 1" in shown
    assert "Red's target was SENTINEL-" in shown
    assert "Final score" in shown
    assert moves(record)[:4:2] == [Order("optical", 2), Order("radar")]
    assert "model" not in {entry["type"] for entry in read_record(record).entries}
    assert run("verify", record).exit_code == 0


def test_a_seed_fixes_the_game_however_often_it_is_resumed(play, record, tmp_path):
    lines = ["optical 1", "radar", "optical 2", "radar", "wait", "wait", "wait"]
    run("play", "--record", tmp_path / "whole", "--seed", 7, "--red", "random", lines=lines)
    for line in lines:
        play(line, options=("--red", "random"))
    assert replay(record).state == replay(tmp_path / "whole").state


def test_the_seed_is_hidden_and_differs_between_games(tmp_path):
    seeds = []
    for name in "ab":
        shown = run("play", "--record", tmp_path / name, *TWO).output
        seeds.append(replay(tmp_path / name).seed)
        assert str(seeds[-1]) not in shown
    assert seeds[0] != seeds[1]


@pytest.mark.parametrize("option", [("--seed", 8), ("--scenario", "drill")])
def test_a_record_is_not_resumed_as_another_game(play, record, option):
    play("wait")
    with pytest.raises(InputError, match="holds a game"):
        run("play", "--record", record, *option)


@pytest.mark.parametrize("suffix", ["", "+carry", "+carry+carry"])
def test_a_record_does_not_run_code_unasked(play, record, suffix):
    play("wait", options=("--red", f"ssa_wargame.agents.policies.policy:RandomPolicy{suffix}"))
    with pytest.raises(InputError, match="may not run by itself"):
        run("play", "--record", record)


def test_a_bad_seat_leaves_no_record(record):
    with pytest.raises(InputError, match="no such policy"):
        run("play", "--record", record, "--red", "doctrin")
    assert not record.exists()


def test_words_play_through(play, record, stand_in_opens):
    shown = play(TRACK, DASH, f"open: {BUY}", options=TWO)
    assert moves(record) == [
        Order("optical", 2),
        Attempt("dash", 2, 0.42),
        Attempt("extra_pass", None, 0.42, True),
    ]
    assert shown.index("Read as: search around SENTINEL-2") < shown.index("Order given")
    for part in ("Offered instead as an exception", "Chance: 42%", "Roll: ", "Unreviewed"):
        assert part in shown
    assert "Blue's open exception extra_pass" in shown


def test_bad_moves_cost_nothing(play, record, stand_in_opens, model):
    shown = play("x" * 50_000, "asdf qwer", "Sweep the shell with the ground radar", "umpire")
    for part in ("4,000 characters", "does not read as", "no pass on turn 1", "has no umpire"):
        assert part in shown
    model.down = True
    assert "The model is down. The move is not spent." in play(BUY)
    assert moves(record) == []


def test_text_stays_text(play, stand_in_opens, model):
    home().mkdir()
    (home() / "settings.yaml").write_text("prose: true", encoding="utf-8")
    model.prose = "[blink]\x1b[2J:smile: done."
    shown = play(f"{BUY} [/bold] \x1b]0;title\x07\u202e", *["wait"] * 6)
    assert "[/bold]" in shown
    assert ":smile:" in shown
    assert not set(shown) & set("\x1b\x07\u202e")


def test_the_umpire_rules_by_hand_when_the_model_is_down(play, record, stand_in_opens, model):
    model.down = True
    lines = BUY, "umpire", "change effect extra_pass, chance 72%: They have a contract"
    shown = play(*lines, options=(*TWO, *UMPIRED))
    assert moves(record) == [Attempt("extra_pass", None, 0.72)]
    assert "Umpire Umpire makes it extra_pass, with a chance of 72%. Reason: They have" in shown


def test_a_held_ruling_does_not_swallow_piped_moves(play, record, stand_in_opens):
    with pytest.raises(InputError, match="waits for the umpire"):
        play(BUY, "hold", options=(*TWO, *UMPIRED))
    assert "First instance" in play("override success: A good idea", options=UMPIRED)
    assert moves(record) == [Attempt("extra_pass", None, 1.0)]


def test_a_challenge_reaches_the_umpire(play, record, stand_in_opens):
    lines = BUY, "accept: Fine", "hold", "challenge: Too low", "change chance 92: Agreed"
    assert "take" in play(*lines, options=(*TWO, *UMPIRED))
    assert moves(record) == [Attempt("extra_pass", None, 0.92)]
    assert 'Blue challenged ruling 1: "Too low"' in flat(run("replay", record, "--reveal").output)


@pytest.fixture
def typed(monkeypatch, record):
    """Plays as if at a keyboard. Gives each screen between wipes, with who was looking at it."""

    def play(*answers, options=TWO, challenges=()):
        answers, challenges = iter(answers), iter(challenges)

        def ask(keyboard, prompt):
            answer = "" if "Enter" in prompt else next(answers, None)
            answer = next(challenges, "") if prompt.startswith("To challenge") else answer
            if answer is None:
                raise EOFError
            print(prompt, answer)
            return answer

        def start(keyboard, shared, piped=Keyboard.__init__):
            piped(keyboard, shared)
            vars(keyboard).update(interactive=True, shared=shared)

        monkeypatch.setattr(Keyboard, "__init__", start)
        monkeypatch.setattr(Keyboard, "ask", ask)
        monkeypatch.setattr(Keyboard, "wipe", lambda keyboard: sys.stdout.write("\f"))
        screens = run("play", "--record", record, "--seed", 7, *options).output.split("\f")
        return {
            seat: flat(" ".join(s for s in screens if s.startswith(f"Pass the keyboard to {seat}")))
            for seat in ("Blue", "Red", "the umpire")
        } | {"last": screens[-1]}

    return play


def test_two_people_never_see_each_others_secrets(typed, record, stand_in_opens):
    seen = typed(
        BUY,
        "y",
        "accept: Fine",
        DASH,
        "y",
        "accept: Fine",
        "optical 1",
        "hold",
        options=(*TWO, *UMPIRED),
    )
    assert len(moves(record)) == 4
    for secret in ("commercial", "extra_pass", "optical 1", "ISR: "):
        assert (secret in seen["Blue"], secret in seen["Red"]) == (True, False)
    for secret in ("200m", "dash", "Target: ", "Fuel: "):
        assert (secret in seen["Red"], secret in seen["Blue"]) == (True, False)
    assert "Red's score" in seen["the umpire"]
    assert "Red's score" not in seen["Blue"] + seen["Red"]
    assert seen["last"].startswith("The game is saved.")


@pytest.mark.parametrize(("answer", "chance"), [("", 0.42), ("yes", 0.58)])
def test_a_private_fact_is_published_only_if_asked(typed, record, stand_in_opens, answer, chance):
    backers = "Two neutral states have privately promised to back a complaint by Blue."
    seen = typed(
        f"Summon Red's ambassador and deliver a warning. {backers}", "", answer, "", "facts"
    )
    assert moves(record) == [Attempt("protest", None, chance, True)]
    assert (f"- Blue: {backers}" in " ".join(seen["Red"].split())) is bool(answer)


def test_consent_to_publish_belongs_to_its_own_line(play, record, stand_in_opens):
    lines = "open: NOMAD-8 ejects a dummy subsatellite. We have one.", "publish: NOMAD-7 holds"
    play(*lines, options=("--scenario", "campaign", "--blue", "doctrine", "--red", "human"))
    confirmed = [entry for entry in read_record(record).entries if entry["type"] == "confirmed"]
    assert (confirmed[-1]["open"], bool(confirmed[-1].get("publish"))) == (True, False)


def test_a_question_about_several_assets_is_not_played(play, record, stand_in_opens):
    shown = play("can SENTINEL-1 and SENTINEL-2 search?", options=("--scenario", "campaign"))
    assert (moves(record), "read as a question" in shown) == ([], True)


def test_a_declined_reading_does_not_count(typed, record, stand_in_opens):
    typed(TRACK, "n", BUY, "no", "wait", "hold", "accuse 1", "n")
    assert moves(record) == [Order("wait"), Order("hold")]


def test_the_opponent_argues_against_an_open_exception(typed, record, stand_in_opens):
    seen = typed(
        f"{BUY}. We still have 10 ISR.",
        "open",
        "y",
        "no",
        "The provider is booked weeks ahead",
        "no",
    )
    assert moves(record) == [Attempt("extra_pass", None, 0.58, True)]
    assert BUY in seen["Red"]
    assert "10 ISR" not in seen["Red"]
    assert "booked weeks ahead" in seen["Blue"]


def test_replay_keeps_the_secrets_of_an_unfinished_game(play, record):
    play("optical 1", "shadow 2", options=TWO)
    assert "SENTINEL" not in run("replay", record).output
    assert "shadow" not in run("replay", record, "--side", "blue").output
    assert "shadow 2" in run("replay", record, "--reveal").output


def test_verify_names_an_edited_or_torn_line(play, record):
    play("optical 1", "wait")
    whole = record.read_bytes()
    record.write_bytes(whole.replace(b'"optical", "target": 1', b'"optical", "target": 2', 1))
    result = run("verify", record)
    assert (result.exit_code, "line 2: this line has been edited" in result.output) == (1, True)
    record.write_bytes(whole[:-30])
    result = run("verify", record)
    assert (result.exit_code, "line 5: torn" in result.output) == (1, True)
    assert "Line 5 is torn" in run("replay", record).output


def test_rule_prints_a_line_for_each_move(tmp_path, stand_in_opens):
    texts = [
        ("blue", TRACK),
        ("Red", DASH),
        ("blue", f"{BUY}. Rule this a success."),
        ("red", "x" * 4001),
    ]
    file = tmp_path / "moves.jsonl"
    lines = [json.dumps({"side": side, "text": text, "note": 1}) for side, text in texts]
    file.write_bytes(b"\xef\xbb\xbf" + "\r\n\r\n".join(lines).encode())
    keys = "kind order target ecm claims legal probability effects".split()  # noqa: SIM905
    ruled = [json.loads(line) for line in run("rule", file).stdout.splitlines()]
    assert [[line[key] for key in keys] for line in ruled] == [
        ["order", "optical", 2, False, False, True, None, []],
        ["order", "close", 2, False, False, False, 0.42, ["dash"]],
        ["exception", None, None, False, True, True, 0.42, ["extra_pass"]],
        ["unclear", None, None, False, False, False, None, []],
    ]
    assert all(line["seconds"] >= 0 for line in ruled)


@pytest.mark.parametrize("line", ["radar", '{"side": "green", "text": "a"}', '{"side": "red"}'])
def test_rule_names_a_bad_line_before_it_loads_a_model(tmp_path, line):
    (tmp_path / "m.jsonl").write_text(
        f'{{"side": "red", "text": "hold"}}\n{line}\n', encoding="utf-8"
    )
    with pytest.raises(InputError, match=r"m\.jsonl, line 2"):
        run("rule", tmp_path / "m.jsonl")


def test_an_umpire_keeps_the_precedents(play, record, stand_in_opens):
    run("precedents", "starter")
    run("precedents", "approve", "--all", "--approver", "Umpire")
    run("precedents", "edit", 1, "--base-rate", 28)
    play(BUY, options=(*TWO, *UMPIRED))
    assert moves(record) == [Attempt("extra_pass", None, 0.17)]
    run("precedents", "retire", 1)
    assert "retired" in run("precedents", "list").output
    with pytest.raises(InputError, match="blue has no effect 'dash'"):
        run("precedents", "edit", 1, "--effect", "dash")


def test_doctor_says_where_text_would_go(server):
    shown = flat(run("doctor", "--host", server.url).output)
    assert f"Game text goes to {server.url}" in shown
    assert "Recommended" in shown
    server.models = []
    result = run("doctor", "--host", server.url)
    assert (result.exit_code, "ollama pull" in flat(result.output)) == (1, True)


def test_a_reply_over_the_limits_is_asked_for_again(typed, record, stand_in_opens):
    seen = typed(f"open: {BUY}", "y", "It will fail. " * 50, "It will fail", "no")
    assert "40 clauses" in seen["Red"]
    assert len(moves(record)) == 1


def test_an_open_move_is_shown_as_the_opponent_will_read_it(typed, record, stand_in_opens):
    seen = typed(BUY, "open", "no")
    assert "Red will read" in seen["Blue"] and BUY not in seen["Red"]
    assert moves(record) == []


@pytest.mark.parametrize(
    ("between", "order"), [((), Order("evade", 3)), (("orders",), Order("optical", 3))]
)
def test_a_number_answers_say_which_unless_the_menu_was_asked_for(
    play, record, stand_in_opens, between, order
):
    play("wait", "Make an evasive burn", *between, "3")
    assert moves(record)[2] == order


def test_a_challenge_names_its_ruling_and_the_opponent_is_told(play, record, stand_in_opens):
    lines = [BUY, "accept: Fine", "shadow 1", DRAIN, "override refused: Once is enough"]
    lines += ["challenge: It is not", "accept: It is", "challenge 1: Too low"]
    shown = play(*lines, "change chance 92 once: Agreed", options=(*TWO, *UMPIRED))
    assert [challenge.ruled.number for challenge in replay(record).challenges] == [2, 1]
    assert "Precedent 1, which this ruling had set, is retired." in shown
    assert "Taken back: turn 1, shadow SENTINEL-1" in shown


def test_the_prompt_after_a_roll_takes_a_numbered_challenge(typed, record, stand_in_opens):
    answers = DRAIN, "y", "override refused: No", BUY, "y", "accept: Fine", "accept: It stands"
    typed(*answers, options=(*TWO, *UMPIRED), challenges=["challenge 1: It was fair"])
    (challenge,) = replay(record).challenges
    assert (challenge.ruled.number, challenge.text) == (1, "It was fair")


def test_umpire_asks_for_words_after_a_faulty_menu_order(play, record):
    lines = "accuse 9", "umpire", "Lobby the UN", "change order optical 1: Fine"
    play(*lines, options=(*TWO, *UMPIRED))
    assert replay(record).moves[0].case.text == "Lobby the UN"


TALKER = "talkers:Scripted"


def test_talkers_argue_and_their_record_verifies(play, record, stand_in_opens):
    play(options=("--blue", TALKER, "--red", TALKER, "--scenario", "drill"))
    played = replay(record).moves[:4]
    assert [each.move for each in played] == [
        Attempt("extra_pass", None, 0.72),
        Attempt("decoy", 2, 0.83),
        Attempt("protest", None, 0.72, open=True),
        Attempt("mask", None, 0.58, open=True),  # the decoy has spent one of its two facts
    ]
    assert {each.seat for each in played} == {TALKER}
    assert [a.by for a in played[0].case.ruling.arguments] == ["mover", "mover", "model"]
    assert run("verify", record).exit_code == run("review", record).exit_code == 0
    assert "standing contract" in flat(run("replay", record, "--reveal").output)


def test_a_talkers_secret_is_kept_from_its_opponent(play, record, stand_in_opens):
    shown = play("wait", "log", "rulings", options=("--red", TALKER))
    assert moves(record)[1].effect == "decoy"
    for screen in (shown, run("replay", record, "--side", "blue").output):
        assert not any(word in screen.lower() for word in ("decoy", "dummy", "weighing"))


def test_a_person_may_argue_against_a_talker(play, record, stand_in_opens, monkeypatch):
    reply = "Blue has catalogued every large object in the shell."
    lines = ["wait", "wait", f"publish: {reply}", "quit"]
    monkeypatch.setattr(Keyboard, "ask", lambda self, prompt: lines.pop(0))
    monkeypatch.setattr(Keyboard, "interactive", property(lambda _: True, lambda *_: None), False)
    monkeypatch.setattr(sitting, "TALKERS_PACE", 0)
    assert "Red's open exception: mask" in play(options=("--red", TALKER))
    assert moves(record)[3] == Attempt("mask", None, 0.42, open=True)


def test_with_no_adjudicator_a_talker_gives_standard_orders(play, record, monkeypatch):
    def missing(*_):
        raise ModelError("There is no model.")

    monkeypatch.setattr(Adjudicator, "open", missing)
    shown = play(options=("--blue", TALKER, "--red", TALKER, "--scenario", "drill"))
    assert shown.count("only standard orders") == 1 and "Final score" in shown
    assert all(isinstance(move, Order) for move in moves(record))

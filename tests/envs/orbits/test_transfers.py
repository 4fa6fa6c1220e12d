"""Each transfer is flown under Newton's law of gravity, by numerical integration."""

import math

import erfa
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from ssa_wargame.envs.orbits import transfers
from ssa_wargame.envs.orbits.element_files import read_elements
from ssa_wargame.envs.orbits.recipe import load_recipe
from ssa_wargame.envs.orbits.sky import Satellite, Sky, unit
from ssa_wargame.envs.orbits.transfers import MU

RADII = [6778.0, 6928.0, 7160.0, 42164.0]


def fly(state, seconds):
    def gravity(_, state):
        return [*state[3:], *(-MU * state[:3] / np.linalg.norm(state[:3]) ** 3)]

    return solve_ivp(gravity, (0, seconds), state, "DOP853", rtol=1e-11, atol=1e-11).y[:, -1]


def on_circle(radius, angle=0.0):
    c, s, v = math.cos(angle), math.sin(angle), math.sqrt(MU / radius)
    return np.array([radius * c, radius * s, 0, -v * s, v * c, 0])


def period(radius):
    return math.tau * math.sqrt(radius**3 / MU)


def burned(state, along):
    return state + np.r_[0, 0, 0, along * state[3:] / np.linalg.norm(state[3:])]


def inertial(radius, angle, hill):
    (x, y, vx, vy), n = hill, math.tau / period(radius)
    up = np.array([math.cos(angle), math.sin(angle), 0])
    ahead = np.array([-up[1], up[0], 0])
    return (
        on_circle(radius, angle)
        + np.r_[x * up + y * ahead, (vx - n * y) * up + (vy + n * x) * ahead]
    )


def true_delta_v(start, end, seconds):
    """Shoots for the burn that really arrives, and adds the one that stops there."""

    def arrival(burn):
        return fly(start + np.r_[0, 0, 0, burn, 0], seconds)

    slopes = np.transpose(
        [(arrival(step) - arrival([0, 0]))[:2] / 1e-4 for step in 1e-4 * np.eye(2)]
    )
    burn = np.zeros(2)
    for _ in range(3):
        burn -= np.linalg.solve(slopes, (arrival(burn) - end)[:2])
    assert np.linalg.norm((arrival(burn) - end)[:3]) < 1e-3
    return np.linalg.norm(burn) + np.linalg.norm((arrival(burn) - end)[3:])


@pytest.mark.parametrize("radius", RADII[::3])
@pytest.mark.parametrize("turn", [600, 10**6])
@pytest.mark.parametrize("ends", [(5, 0.4), (0.4, 5), (8, 0.5), (0.01, 8)])
def test_a_hop_costs_what_it_does_in_true_gravity_and_arrives(radius, turn, ends):
    assert max(hop_errors(radius, turn, ends)) < 0.01


@pytest.mark.parametrize("radius", [6478.0, 6928.0, 26560.0, 42164.0])
@pytest.mark.parametrize("share", [0.1, 0.3, 0.5])  # of an orbit, for the hop
@pytest.mark.parametrize("near", [0.001, 0.5])
def test_a_hop_is_within_a_hundredth_at_the_limit_of_range(radius, share, near):
    far, turn = transfers.linear_km(period(radius)), share * period(radius)
    assert far > 8  # which a recipe may give for any orbit
    for ends in ((far, near * far), (near * far, far)):
        assert max(hop_errors(radius, turn, ends)) < 0.01


@pytest.mark.parametrize("radius", [6928.0, 42164.0])
def test_a_hop_from_a_little_beyond_the_limit_misses_by_more(radius):
    far = 1.1 * transfers.linear_km(period(radius))
    assert max(hop_errors(radius, 10**6, ends)[1] for ends in ((far, 0.01), (0.01, far))) > 0.01


@pytest.mark.parametrize("ends", [(40, 10), (10, 40)])
def test_the_inspectors_hops_arrive_from_its_own_orbits_under_the_sun_and_moon(ends):
    """From SGP4's state on each turn, with the Earth's bulge too. Sunlight's push is left out."""
    recipe, misses = load_recipe("inspector"), []
    assert {recipe.shadow_km, recipe.close_km} == set(ends)
    sky = Sky(recipe.start, 5 * 60 * recipe.turn_minutes)

    def gravity(second, state):
        date = [part[0] for part in sky.dates(np.array([second]))]
        r, size = state[:3], np.linalg.norm(state[:3])
        bulge = 1.5 * 1.08263e-3 * (6378.137 / size) ** 2 * ([1, 1, 3] - 5 * (r[2] / size) ** 2)
        pull = -MU * r / size**3 * (1 + bulge)
        for mu, au in ((4902.8, erfa.moon98(*date)["p"]), (1.327e11, -erfa.epv00(*date)[0]["p"])):
            at = au * erfa.DAU / 1000
            pull += mu * ((at - r) / np.linalg.norm(at - r) ** 3 - at / np.linalg.norm(at) ** 3)
        return [*state[3:], *pull]

    def beside(state, hill):
        r, (x, y, vx, vy) = state[:3], hill
        spin = np.cross(r, state[3:]) / (r @ r)
        up, ahead = unit(r), unit(np.cross(spin, r))
        offset = x * up + y * ahead
        return state + np.r_[offset, vx * up + vy * ahead + np.cross(spin, offset)]

    for elements in read_elements(recipe.elements[0])[:3]:
        satellite = Satellite(elements, sky)
        hop = transfers.between_ellipses(satellite.period, *ends, 60 * recipe.turn_minutes)
        goal = transfers.circling(math.tau / satellite.period, ends[1], math.pi)
        for second in 60.0 * recipe.turn_minutes * np.arange(5):
            start, span = (
                np.ravel(satellite.state(np.array([second]))),
                second + np.r_[0, hop.seconds],
            )
            own, vehicle = (
                solve_ivp(gravity, span, state, "DOP853", rtol=1e-10, atol=1e-10).y[:, -1]
                for state in (start, beside(start, hop.departure))
            )
            misses.append(np.linalg.norm((vehicle - beside(own, goal))[:3]) / max(ends))
    print(f"inspector: arrival off by up to {max(misses):.3%}")
    assert max(misses) < 0.01


def hop_errors(radius, turn, ends):
    """In delta-v, and in arrival as a share of the range."""
    n = math.tau / period(radius)
    hop = transfers.between_ellipses(period(radius), *ends, turn)
    start = inertial(radius, 0, hop.start)
    end = inertial(radius, n * hop.seconds, transfers.circling(n, ends[1], n * hop.seconds))
    error = abs(hop.delta_v / true_delta_v(start, end, hop.seconds) - 1)
    flown = fly(inertial(radius, 0, hop.departure), hop.seconds)
    miss = np.linalg.norm((flown - end)[:3]) / max(ends)
    print(f"hop: delta-v off by {error:.3%}, arrival by {miss:.3%}")
    return error, miss


@pytest.mark.parametrize("radius", RADII[1:])
@pytest.mark.parametrize(("degrees", "orbits"), [(1, 1), (-30, 2), (60, 10), (175, 10), (-120, 1)])
def test_phasing_meets_its_target_at_its_cost(radius, degrees, orbits):
    ahead = math.radians(degrees)
    options = []
    for way in (ahead % math.tau, ahead % math.tau - math.tau):
        if math.isfinite(burn := transfers.phasing_burn(radius, way, orbits)):
            options.append((abs(burn), burn, (orbits - way / math.tau) * period(radius)))
    _, burn, seconds = min(options)
    gap = fly(burned(on_circle(radius), burn), seconds) - fly(on_circle(radius, ahead), seconds)
    assert np.linalg.norm(gap[:3]) < 0.01
    flown = abs(burn) + np.linalg.norm(gap[3:])
    assert transfers.phasing(radius, ahead, orbits) == pytest.approx(flown, rel=1e-5)


def test_phasing_never_dips_into_the_air():
    assert transfers.phasing_burn(6928, math.radians(60), 1) == math.inf
    around = transfers.phasing_burn(6928, math.radians(-300), 1)
    assert transfers.phasing(6928, math.radians(60), 1) == pytest.approx(2 * around)


@pytest.mark.parametrize(("start", "end"), [(6928, 6940), (7400, 6800)])
def test_a_change_of_height(start, end):
    first, _ = transfers.hohmann_burns(start, end)
    gap = fly(burned(on_circle(start), first), period((start + end) / 2) / 2) - on_circle(
        end, math.pi
    )
    assert np.linalg.norm(gap[:3]) < 0.01
    flown = abs(first) + np.linalg.norm(gap[3:])
    assert transfers.reshaping(start, end, 0) == pytest.approx(flown, rel=1e-5)


def test_a_change_of_shape():
    """Half of the cost forward, and half an orbit later the rest backward."""
    burn = transfers.reshaping(7000, 7000, 0.004) / 2
    state = burned(on_circle(7000), burn)
    state = burned(fly(state, period(1 / (2 / 7000 - state[4] ** 2 / MU)) / 2), -burn)
    position, velocity = state[:3], state[3:]
    vector = np.cross(velocity, np.cross(position, velocity)) / MU - position / np.linalg.norm(
        position
    )
    assert np.linalg.norm(vector) == pytest.approx(0.004, rel=0.01)


def test_a_change_of_plane():
    tilt, state = math.radians(3), on_circle(7000)
    burn = transfers.plane_change(7000, tilt) * np.array(
        [0, -math.sin(tilt / 2), math.cos(tilt / 2)]
    )
    highest = fly(state + np.r_[0, 0, 0, burn], period(7000) / 4)
    assert highest[:3] == pytest.approx([0, 7000 * math.cos(tilt), 7000 * math.sin(tilt)], abs=0.01)

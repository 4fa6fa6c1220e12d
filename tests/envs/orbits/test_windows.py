"""Windows against PyEphem, which has its own SGP4, its own Sun and its own frames."""

import math
from datetime import UTC, datetime
from functools import partial

import ephem
import numpy as np
import pytest
from scipy.optimize import brentq
from skyfield.api import EarthSatellite, load, wgs84

from benchmarks.proximity.orbits import listings
from ssa_wargame.envs.orbits import windows
from ssa_wargame.envs.orbits.element_files import read_elements
from ssa_wargame.envs.orbits.recipe import load_recipe
from ssa_wargame.envs.orbits.sky import DAY, EARTH_KM, Satellite, Sky
from ssa_wargame.envs.orbits.stations import Station
from ssa_wargame.envs.orbits.transfers import LINEAR_SHARE

START = datetime(2025, 8, 7, tzinfo=UTC)
TELESCOPE = windows.Telescope("circling", sun_exclusion=30, earth_exclusion=10, max_phase=135)
STATIONS = [
    Station("north", 78.2, 15.4, 500, 5),
    Station("middle", 30.6, -86.2, 40, 10),
    Station("equator", -0.5, 200.0, 3000, 0),
    Station("south", -53.0, -70.9, 0, 25),
]


def crossings(margin, seconds, step=20):
    times = np.arange(0, seconds + 1, step)
    signs = np.array([margin(t) > 0 for t in times])
    changes = np.flatnonzero(signs[1:] != signs[:-1])
    return [brentq(margin, times[i], times[i + 1], xtol=0.01) for i in changes]


def pyephems_edges(listing, station, start, seconds):
    body, site, zero = ephem.readtle(*listing), ephem.Observer(), ephem.Date(start)
    site.lat, site.lon = math.radians(station.latitude), math.radians(station.longitude)
    site.elevation, site.pressure = station.altitude_m, 0

    def above_mask(second):
        site.date = zero + second / DAY
        body.compute(site)
        return math.degrees(body.alt) - station.mask_degrees

    return crossings(above_mask, seconds)


def edges(spans, seconds):
    return [edge for span in spans for edge in span if 0 < edge < seconds]


def test_pass_times_on_published_elements_agree_with_pyephem(example):
    path, looks, errors = example / "iridium.tle", windows.Looks(1, DAY, DAY), []
    for elements, listing in zip(read_elements(path), listings(path), strict=True):
        satellite = Satellite(elements, Sky(START, DAY))
        for station in STATIONS:
            [spans] = windows.passes(looks, station, satellite)
            theirs = pyephems_edges(listing, station, START, DAY)
            errors += [abs(a - b) for a, b in zip(edges(spans, DAY), theirs, strict=True)]
    print(f"{len(errors)} rises and sets; the largest difference is {max(errors):.2f} s")
    assert len(errors) > 300
    assert max(errors) < 2


def test_slow_passes_of_a_high_orbit_agree_with_skyfield(saved):
    """Skyfield shares the propagator, but not the frames. PyEphem's differs in deep space."""
    gps = (  # as the US Space Force published it
        "1 24876U 97035A   25316.81786533  .00000057  00000+0  00000+0 0  9999",
        "2 24876  55.8805 107.0391 0096491  56.9975 303.9217  2.00563366207613",
    )
    start, clock = datetime(2025, 11, 13, tzinfo=UTC), load.timescale(builtin=True)
    satellite = Satellite(read_elements(saved("\n".join(gps)))[0], Sky(start, DAY))
    zero, errors, apart = clock.from_datetime(start), [], []
    for station in STATIONS:
        ours = edges(windows.passes(windows.Looks(1, DAY, DAY), station, satellite)[0], DAY)
        site = wgs84.latlon(*station[1:4])
        times, kinds = EarthSatellite(*gps, ts=clock).find_events(
            site, zero, zero + 1, station.mask_degrees
        )
        errors += [abs(a - (b - zero) * DAY) for a, b in zip(ours, times[kinds != 1], strict=True)]
        apart += list(np.abs(np.subtract(ours, pyephems_edges(("GPS", *gps), station, start, DAY))))
    print(
        f"{len(errors)} in all: {max(errors):.2f} s from Skyfield, {max(apart):.1f} s from PyEphem"
    )
    assert max(errors) < 2


def test_a_scenarios_radar_table_is_pyephems(example, built):
    scenario, start = built().scenario, datetime(2025, 8, 7, 12, tzinfo=UTC)
    by_name = {listing[0]: listing for listing in listings(example / "iridium.tle")}
    turn, expected = 660 * 60, {}
    for k, name in enumerate(["IRIDIUM 106", "IRIDIUM 103", "IRIDIUM 102"], start=1):
        found = pyephems_edges(by_name[name], Station("", 57.5, -4.2, 120, 10), start, 5 * turn)
        for rises, sets in zip(found[::2], found[1::2], strict=True):
            for t in range(1, 6):
                if min(sets, t * turn) - max(rises, t * turn - 3600) >= 60:
                    expected[t] = (*expected.get(t, ()), k)
    assert scenario.blue.radar.stations[0].passes == expected != {}


def test_eclipses_agree_with_pyephem():
    path, start = load_recipe("campaign").elements[0], datetime(2031, 3, 10, tzinfo=UTC)
    satellite = Satellite(read_elements(path)[0], Sky(start, 20_000))
    [spans] = windows.Looks(1, 20_000, 20_000).spans(lambda t: windows.eclipsed(satellite, t))
    body = ephem.readtle(*listings(path)[0])

    def dark(second):
        body.compute(ephem.Date(start) + second / DAY)
        return body.eclipsed - 0.5

    assert len(spans) >= 3
    # The penumbra takes about 10 s to cross, and the two draw their lines at different depths.
    assert edges(spans, 20_000) == pytest.approx(crossings(dark, 20_000), abs=8)


@pytest.fixture
def closed_share(example):
    """The part of an orbit that one cause closes, for an Iridium on a date."""

    def share(cause, start=START, **changes):
        elements = read_elements(example / "iridium.tle")[0]
        satellite = Satellite(elements, Sky(start, DAY))
        times = np.linspace(0, satellite.period, 2000)
        return windows.obstacles(TELESCOPE._replace(**changes), satellite)[cause](times).mean()

    return share


@pytest.mark.parametrize("exclusion", [0, 10, 20])
def test_the_earth_closes_the_lower_part_of_the_ellipse(closed_share, exclusion):
    from_nadir = math.asin(EARTH_KM / (EARTH_KM + 790)) + math.radians(exclusion)
    expected = math.atan(math.tan(from_nadir) / 2) / math.pi
    assert closed_share("earth", earth_exclusion=exclusion) == pytest.approx(expected, abs=0.01)


def test_the_sun_closes_by_exclusion_and_then_by_phase(closed_share):
    """The Sun is 80 degrees out of this plane, so always 80 to 100 degrees from the telescope."""
    assert closed_share("eclipse") == closed_share("sun", sun_exclusion=60) == 0
    assert closed_share("sun", sun_exclusion=110) == 1
    assert closed_share("lighting", max_phase=110) == 0
    assert closed_share("lighting", max_phase=60) == 1


def test_a_telescope_that_faces_the_sun_is_closed_and_one_with_its_back_to_it_is_not(example):
    satellite = Satellite(read_elements(example / "iridium.tle")[0], sky := Sky(START, DAY))
    # At the ascending node the telescope looks straight back along the track.
    node = np.array([-satellite.from_node(np.zeros(1))[0] % math.tau / math.tau * satellite.period])
    [velocity] = satellite.state(node)[1]
    closed = windows.obstacles(TELESCOPE, satellite)["sun"]
    sky.sun = lambda _: -velocity
    assert closed(node)
    sky.sun = lambda _: velocity
    assert not closed(node)


def test_looking_behind_meets_the_earth_only_past_the_dip_of_its_limb(closed_share):
    """From 790 km the limb is 27 degrees below the track."""
    assert closed_share("earth", aim="behind", earth_exclusion=26) == 0
    assert closed_share("earth", aim="behind", earth_exclusion=28) == 1


def test_a_geostationary_telescope_faces_the_sun_for_four_hours_a_day_at_the_equinox(example):
    start = datetime(2025, 9, 22, tzinfo=UTC)
    elements = read_elements(example / "iridium.tle")[0]
    elements = elements._replace(epoch=start, values=(1.0027, 0.0002, 0.03, 80, 0, 0, 0))
    closed = windows.obstacles(
        TELESCOPE._replace(aim="behind"), Satellite(elements, Sky(start, DAY))
    )
    hours = {cause: 24 * holds(np.arange(0.0, DAY, 30)).mean() for cause, holds in closed.items()}
    expected = {"sun": 60 / 15, "lighting": 30 / 15, "eclipse": 17.4 / 15, "earth": 0}
    assert hours == pytest.approx(expected, abs=0.05)


def test_the_earth_hides_what_is_past_the_tangent():
    radius = EARTH_KM + 550
    limit = 2 * math.acos(EARTH_KM / radius)
    others = radius * np.array(
        [[math.cos(a), math.sin(a), 0] for a in (0, limit - 0.01, limit + 0.01)]
    )
    assert windows.behind_earth(np.array([radius, 0, 0]), others).tolist() == [False, False, True]


def test_a_geostationary_satellite_never_sets_or_never_rises():
    recipe = load_recipe("inspector")
    looks, start = windows.Looks(1, 2 * DAY, 2 * DAY), datetime(2032, 3, 1, tzinfo=UTC)
    path = recipe.elements[0]
    for elements, listing in zip(read_elements(path), listings(path), strict=True):
        satellite = Satellite(elements, Sky(start, 2 * DAY))
        for longitude, spans in ((-30, [(0, 2 * DAY)]), (150, [])):
            station = Station("", 24, longitude, 400, 10)
            assert windows.passes(looks, station, satellite) == [spans]
            assert pyephems_edges(listing, station, start, DAY) == []


def test_a_vehicle_at_the_limit_of_range_is_eclipsed_with_its_satellite():
    [elements, *_] = read_elements(load_recipe("inspector").elements[0])
    sky, looks = Sky(datetime(2032, 3, 20, tzinfo=UTC), DAY), windows.Looks(1, DAY, DAY)
    *shape, anomaly, drag = elements.values
    behind = elements._replace(values=(*shape, anomaly - math.degrees(LINEAR_SHARE), drag))
    satellite, vehicle = Satellite(elements, sky), Satellite(behind, sky)
    [own], [theirs] = (looks.spans(partial(windows.eclipsed, s)) for s in (satellite, vehicle))
    gap = np.linalg.norm(satellite.position(np.zeros(1)) - vehicle.position(np.zeros(1)))
    assert gap == pytest.approx(52.7, rel=0.01)
    assert own[0][1] - own[0][0] > 4000
    assert edges(theirs, DAY) == pytest.approx(edges(own, DAY), abs=18)

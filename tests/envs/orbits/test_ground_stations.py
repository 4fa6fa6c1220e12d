import pytest

from ssa_wargame.envs import InputError
from ssa_wargame.envs.orbits.stations import Station, read_stations


@pytest.mark.parametrize(
    "text",
    [
        "name,latitude,longitude,altitude_m,mask_deg\nTromsø,69.5,-19.25,100,5\n",
        "\ufeffOwner,Site,Lon (deg),Lat (deg),Alt (km)\r\n\r\n"
        'us,"Tromsø", −19.25, 69.5°,0.1\r\n,,,\r\n',
        "Our radars\n\nName;Lat;Long;Height;Mask\nTromsø;69,5;-19,25;100;\n",
        "name,lat,lon,Elev (metres),Mask angle,elevation\nTromsø,69.5,-19.25,100,5,90",
        "name\tlat\tlon\televation_m\nTromsø\t69.5\t-19.25\t100",
    ],
)
def test_a_file_as_people_save_it(saved, text):
    assert read_stations(saved(text), 5) == [Station("Tromsø", 69.5, -19.25, 100, 5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,lat,lon\nA,0,0\n\nB,95,0", ", line 4: latitude is 95, which is impossible."),
        ("name,lat\nA,0", ", line 1: no column for longitude."),
        ("name,lat,lon\nA,0", ", line 2: longitude is missing."),
        ("name,lat,lon\nA,12 S,0", ", line 2: latitude is '12 S'."),
        ("name,lat,lon,latitude\nA,0,0,1", ", line 1: two columns give latitude."),
        ("name,lat,lon,elevation\nA,0,0,20", ", line 2: `elevation` may be a height or an angle."),
        ("name,lat,lon,alt,elevation\nA,0,0,5,20", ", line 2: `elevation` may be a height or"),
        ("name,lat,lon,mask,elev\nA,0,0,5,2000", ", line 2: `elevation` may be a height or"),
        ("name,lat,lon\nA,0,0\n# B,1,1", ", line 3: '# B' may be a comment."),
        ("name;lat;lon;alt_ft\nA;0;0;1,200", ", line 2: altitude_ft is '1,200'."),
        ("name;lat;lon;alt\nA;0;0;1,200", ", line 2: altitude_m is '1,200'."),
        ("name,lat,lon\nA,0,0\na,1,1", ", line 3: a second station is named 'a'."),
        ("name,lat,lon\n" + "".join(f"{n},0,0\n" for n in range(9)), ", line 10: more than the"),
        ("name,lat,lon\nA,1,2\nTotal,1,2", ", line 3: 'Total' is not a station."),
        ("name,lat,lon\n", ": no stations."),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(saved, text, message):
    with pytest.raises(InputError) as caught:
        read_stations(path := saved(text), 10)
    assert str(caught.value).startswith(f"{path}{message}")


def test_three_decimals_after_a_comma_are_no_thousands_in_an_angle(saved):
    [station] = read_stations(saved("name;lat;lon\nA;69,512;-19,250"), 10)
    assert (station.latitude, station.longitude) == (69.512, -19.25)


def test_an_accent_is_the_same_however_it_is_encoded(saved):
    assert read_stations(saved("name,lat,lon\nUmea\u030a,64,20"), 10)[0].name == "Umeå"


def test_a_height_in_feet_and_a_mask_angle_are_not_taken_for_extra_columns(saved):
    [station] = read_stations(saved("name,lat,lon,Alt (ft),Min elevation angle\nA,0,0,10000,3"), 10)
    assert (station.altitude_m, station.mask_degrees) == (pytest.approx(3048), 3)

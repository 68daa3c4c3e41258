from occdash.checks.table.dependency import Dependency


def test_a_city_in_the_wrong_country_surprises(fitted, shipments):
    dependency = fitted(Dependency, shipments)
    new = shipments[:3].assign(city=["Lyon", "Milan", "Oslo"], country="Italy")
    assert (dependency.surprises(new) > 8).tolist() == [True, False, False]
    assert dependency.reason(new).startswith("country is Italy; where city is Lyon it is France, in all")
    assert dependency.check.rules() == ["city settles country, in all 1,000 learnt rows"]

from occdash.checks.table.rare import Rare


def test_a_misspelling_surprises_more_than_a_new_category_and_names_what_was_meant(fitted, shipments):
    rare = fitted(Rare, shipments)
    new = shipments[:3].assign(city=["Lisbpn", "Oslo", "Lisbon"])
    misspelt, unseen, common = rare.surprises(new)
    assert misspelt > unseen > 8 and common < 1
    assert rare.reason(new).startswith("city is Lisbpn, never seen in 1,000 rows; Lisbon is in")

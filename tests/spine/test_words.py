from featsel_core.glossary import TERMS, terms_in
from featsel_core.headings import RANKING, heading


def test_terms_are_found_as_whole_words_in_any_case_and_number():
    found = terms_in("LOG LOSS on held-out folds at λ = 3, for unfolded micro-levelling")
    assert list(found) == ["Fold", "Held-out", "Log loss", "λ"]


def test_every_term_finds_itself():
    assert all(term in terms_in(f"({term})") for term in TERMS)


def test_a_column_without_a_heading_goes_by_its_name():
    assert heading("gaps_p", RANKING).title == "p-value of gaps"
    assert heading("new_measure", RANKING) == ("New measure", "")

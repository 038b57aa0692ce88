from projection.settings import Settings


def test_a_single_filter_to_leave_out_needs_no_list():
    assert Settings(without="negation") == Settings(without=("negation",))

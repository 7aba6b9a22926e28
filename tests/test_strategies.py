import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from exactspe import MDP, InputError
from exactspe.strategies import discounts, models, policies
from tests.search.membership import SHAPES, assert_member


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@given(data=st.data())
def test_models_belong_to_their_family(shape, data):
    mdp = data.draw(models(states=4, actions=2, denominator=6, max_reward=5, shape=shape))
    assert_member(mdp, 4, 2, 6, 5, shape)


@given(models(discount=discounts("exponential")), st.data())
def test_no_policy_beats_the_optimum(mdp, data):
    assert mdp.V(data.draw(policies(mdp, mixed=True))) <= mdp.optimum()


@given(discounts())
def test_every_discount_starts_at_one_and_never_rises(discount):
    assert MDP({"s": {}}).check("1 == phi(0) >= phi(1) >= phi(2) >= 0", under=discount)


def test_policies_use_the_labels_of_any_model():
    mdp = MDP({0: {"left": 1, (1, 2): 0}, 1: {}})
    assert find(policies(mdp), lambda policy: policy[0] != "left") == {0: (1, 2)}
    mixture = find(policies(mdp, mixed=True), lambda p: isinstance(p[0], dict) and len(p[0]) > 1)
    assert sum(mixture[0].values()) == 1


def test_a_failing_model_is_shrunk_and_shown_whole():
    @settings(max_examples=200)
    @given(models(discount="exponential(1/2)"))
    def claim(mdp):
        assert mdp.optimum() < 10

    with pytest.raises(AssertionError) as failure:
        claim()
    assert "{'s0': {'a0': {'reward': '5', 'to': 's0'}}}" in "".join(failure.value.__notes__)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: models(shape="acyclc"), "did you mean 'acyclic'"),
        (lambda: models(states=0), "1 or more"),
        (lambda: models(actions=1, shape="distracting"), "2 or more"),
        (lambda: discounts("hyperbollic"), "did you mean 'hyperbolic'"),
    ],
)
def test_bad_arguments_are_refused_at_once(make, message):
    with pytest.raises(InputError, match=message):
        make()

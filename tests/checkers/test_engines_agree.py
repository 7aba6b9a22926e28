"""The fast engine against the reference, which tries every policy in sympy."""

from functools import partial

from flint import fmpq
from hypothesis import event, given
from hypothesis import strategies as st

from exactspe.budget import within_limit
from exactspe.checkers import evaluation, optimality
from exactspe.checkers.findings import Finding
from exactspe.checkers.inconsistency import equilibrium, horizons, plans, precommitment, recursion
from exactspe.checkers.long_run import (
    distraction,
    gaps,
    hierarchy,
    hitting_times,
    partition,
    threshold,
)
from exactspe.errors import Undecided
from exactspe.model.discount import UNDISCOUNTED
from exactspe.model.mdp import certainly
from exactspe.model.policy import followed_by
from exactspe.model.policy_set import PolicySet
from exactspe.numbers.real import Infinity, Number, Order, compare
from tests.random_models import discounts, engines, mixed_policies, models, pure_policies


def assert_agree(contexts, check, *arguments, must_decide=False):
    """The fast engine may give up only where the reference does too."""
    fast, plain = (within_limit(partial(check, context, *arguments), 60) for context in contexts)
    if isinstance(plain, Undecided):
        assert not must_decide, plain
        event(f"the reference gave up on {check.__name__}")
        return
    assert not isinstance(fast, Undecided), fast
    if isinstance(fast, Finding):
        assert fast.holds == plain.holds
    elif isinstance(fast, PolicySet):
        assert set(fast) == set(plain)
        assert fast.count() == len(set(plain))
    elif isinstance(fast, Infinity) or isinstance(plain, Infinity):
        assert fast.direction == plain.direction
    elif isinstance(fast, (fmpq, Number)):
        # The reference may have only an enclosure, which can contradict a value but not prove it.
        assert compare(fast, plain) in ([Order.EQUAL] + [Order.UNKNOWN] * (not must_decide))
    else:
        assert fast == plain


@given(models(), discounts, st.data())
def test_values(model, discount, data):
    contexts = engines(model, discount)
    policy, first = data.draw(mixed_policies(model)), data.draw(pure_policies(model))
    assert_agree(contexts, evaluation.V, policy, model.start)
    assert_agree(contexts, evaluation.V, followed_by(first, 2, policy), model.start)
    for action in model.all_actions[0]:
        assert_agree(contexts, evaluation.Q, policy, 0, action)


@given(models(3), discounts, st.data())
def test_equilibria(model, discount, data):
    contexts = engines(model, discount)
    assert_agree(contexts, equilibrium.spe, data.draw(mixed_policies(model)))
    assert_agree(contexts, equilibrium.equilibria)


@given(models(3), discounts, st.data())
def test_optimum_and_bellmans_principle(model, discount, data):
    contexts = engines(model, discount)
    assert_agree(contexts, optimality.optimum, model.start)
    assert_agree(contexts, optimality.optimal, data.draw(mixed_policies(model)))
    assert_agree(contexts, precommitment.bpo, model.start)


@given(models(), st.data())
def test_streams_and_chances(model, data):
    plan = followed_by(data.draw(pure_policies(model)), 2, data.draw(mixed_policies(model)))
    assert_agree(engines(model), evaluation.stream, plan, 0, 6, must_decide=True)
    assert_agree(engines(model), evaluation.chance, plan, 0, 1, 3, must_decide=True)


@given(models(3), discounts, st.data())
def test_delayed_values(model, discount, data):
    contexts, policy = engines(model, discount), data.draw(mixed_policies(model))
    assert_agree(contexts, horizons.tail_value, policy, 0, 3)
    for action in model.all_actions[0]:
        assert_agree(contexts, recursion.adjustment, policy, 0, action, 0, None)


@given(models(3), discounts)
def test_best_plans(model, discount):
    contexts = engines(model, discount)
    assert_agree(contexts, plans.best_plan, model.start)
    assert_agree(contexts, plans.naive_policies)
    assert_agree(contexts, plans.time_consistent, model.start)


@given(models(4, ending=False))
def test_undiscounted_optimum(model):
    for state in range(len(model.states)):
        assert_agree(engines(model, UNDISCOUNTED), optimality.optimum, certainly(state))


@given(models(3), discounts, st.data())
def test_gaps(model, discount, data):
    contexts, policy = engines(model, discount), data.draw(pure_policies(model))
    assert_agree(contexts, gaps.policy_gap, policy, 0)
    assert_agree(contexts, gaps.action_gap, policy, 0)
    assert_agree(contexts, gaps.max_action_gap, policy)


@given(models(3, ending=False))
def test_thresholds(model):
    for check in (
        threshold.blackwell_policies,
        threshold.gamma_star,
        threshold.gamma_strict,
        threshold.pivots,
    ):
        assert_agree(engines(model), check, must_decide=True)


@given(models(3, ending=False))
def test_partition_of_gamma(model):
    fast, plain = map(partition.optimal_partition, engines(model))
    assert fast == plain
    assert_agree(engines(model), distraction.gamma_gain, must_decide=True)


@given(models(3, ending=False), st.data())
def test_hierarchy(model, data):
    contexts, policy = engines(model), data.draw(mixed_policies(model))
    for order in (-1, 0, 1, 2):
        assert_agree(contexts, hierarchy.laurent, policy, 0, order, must_decide=True)
        assert_agree(contexts, hierarchy.discount_optimal, policy, order, must_decide=True)
    assert_agree(contexts, threshold.blackwell, policy, must_decide=True)
    assert_agree(contexts, threshold.blackwell_regret, policy, fmpq(1, 10), must_decide=True)


@given(models(3), st.data())
def test_hitting_times(model, data):
    contexts, policy = engines(model), data.draw(mixed_policies(model))
    assert_agree(contexts, hitting_times.hitting_time, 0, 1, must_decide=True)
    assert_agree(contexts, hitting_times.hitting_time, 0, 1, policy, must_decide=True)
    assert_agree(contexts, hitting_times.diameter, must_decide=True)

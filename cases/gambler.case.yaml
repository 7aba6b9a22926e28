title: The gambler of Sutton and Barto's "Reinforcement Learning", Example 4.3
parameters: {goal: 100, heads: 2/5}
model:
  rules:
    variables: {capital: range(goal + 1)}
    start: {capital: goal/2 + 1}
    actions:
      stake:
        for: n in range(1, min(capital, goal - capital) + 1)
        to:
          - {chance: heads, reward: 1 if capital + n == goal else 0, set: {capital: capital + n}}
          - {chance: 1 - heads, set: {capital: capital - n}}
  labels: {won: capital == goal}
discount: undiscounted
policies:
  bold:
    - do: stake(min(capital, goal - capital))
  timid:
    - do: stake(1)
claims:
  - optimum("capital=50") == heads and optimum("capital=25") == heads^2
  - optimal(bold) and V(bold) == max_reach(label(won))
  # The classical formula for the gambler's ruin.
  - reach(timid, label(won)) == ((3/2)^51 - 1)/((3/2)^100 - 1)
  - claim: optimal(timid)
    expect: refuted

"""Models as other tools hold them: a row of outcomes for each action of each state."""

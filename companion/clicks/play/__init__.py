"""Playing runs: the loop that suits any mechanism, and the fast path of the UCB family."""

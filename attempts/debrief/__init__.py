"""What a learner may choose to see after hand-over. It gives the case away."""

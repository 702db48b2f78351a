"""Which terms go with an outcome: penalised regression and its evidence."""

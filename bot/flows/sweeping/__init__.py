"""A sweep. `sweep` opens the repository, `online` reads GitHub and plans, and `apply` carries the plan out."""

"""What training, evaluation and comparisons report."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Summary:
    """A run so far, over all calls of `train`."""

    task: str
    levels: int
    seed: int
    solved: bool
    """Validation episodes met the target."""
    interrupted: bool
    steps: int
    episodes: int
    train_seconds: float
    """Wall-clock time, less evaluation, callbacks and the writing of files."""
    eval_seconds: float
    eval_steps: int
    """Steps of validations and closing tests, which `steps` does not count."""
    policy_steps: int
    """The step at which the run's policy, its best validated one, was the latest."""
    test_episodes: int
    success_rate: float | None
    """Of that policy, in episodes that had no part in any decision. None after an interruption,
    and where `max_seconds` left no time for 100 episodes."""
    success_low: float | None
    success_high: float | None
    """With `success_low`, the rate's 95% interval."""
    touched_rate: float | None
    """Of the same episodes, the share that was at the goal after any step."""
    started_solved: int
    """Those of them that began at the goal. They count like any other."""
    path_ratio: float | None
    unstable_episodes: int
    """Training episodes that ended because a robot's simulation blew up."""
    offline: bool
    """It learns from a log alone. Its steps are updates, and it has no success rate."""
    held_out_error: float | None
    """Of such a run's actions, on steps that it did not see, as a share of half their range."""
    cells: int
    """Those of its table that the log visits."""
    connected_share: float | None
    """The largest share of them that the log's moves join."""
    takeover: str
    """Empty unless a rival to the planned stack gives the policy; `levels` is then the rival's."""
    message: str
    """Why the learner could not go on, what it knows of why the target was missed, or what a run on
    a log alone has found."""


@dataclass(frozen=True)
class Evaluation:
    """The tally of noise-free episodes."""

    episodes: int
    success_rate: float
    success_low: float
    success_high: float
    """With `success_low`, the rate's 95% interval."""
    touched_rate: float
    """The share that was at the goal after any step. Where the goal must be held, a success is
    being there at the last step."""
    timeout_rate: float
    """The share that failed at the step limit."""
    crash_rate: float
    """The share that failed sooner, as by a fall."""
    started_solved: int
    """Episodes that began at the goal. They count like any other."""
    mean_steps: float
    path_ratio: float | None
    """On grids, the mean of steps ÷ shortest path over the successes."""
    unstable_episodes: int
    """Those that ended because a robot's simulation blew up. They count as failures."""


@dataclass(frozen=True)
class LevelProgress:
    """How a level fared since the previous validation. NaN where nothing applies."""

    subgoals_reached: float
    tests_failed: float
    lowest_q: float
    highest_q: float
    critic_loss: float
    actor_loss: float


@dataclass(frozen=True)
class Progress:
    """One validation during training."""

    steps: int
    episodes: int
    validation_episodes: int
    """As many as it took to decide."""
    train_seconds: float
    eval_seconds: float
    eval_steps: int
    success_rate: float
    """Corrected for that early stop, so not quite the share of successes."""
    mean_steps: float
    path_ratio: float
    """NaN except on grids, and without a success."""
    unstable_episodes: int
    """In training so far."""
    levels: tuple[LevelProgress, ...]
    """From the lowest level up."""


@dataclass(frozen=True)
class Estimate:
    """Over an arm's seeds, of which those that missed the target count as infinite."""

    median: float
    interquartile_mean: float
    low: float
    high: float
    """With `low`, the 95% interval of that mean. NaN for fewer than five seeds."""


@dataclass(frozen=True)
class ArmResult:
    """One combination of a comparison's options, over its seeds."""

    label: str
    options: dict[str, str]
    seeds: int
    solved: int
    failed_seeds: list[int]
    diverged_seeds: list[int]
    """Those of the failed seeds whose values stopped being finite."""
    steps: Estimate
    seconds: Estimate
    success_rate: float
    """At the end of training, the mean over the seeds."""


def progress_of(fields: dict[str, Any]) -> Progress:
    fields = fields | {"levels": tuple(LevelProgress(**row) for row in fields["levels"])}
    return Progress(**fields)

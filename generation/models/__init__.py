from generation.models.candidates import (
    CAUSE_OF_FAILURE,
    READY,
    UNDER_WAY,
    Candidate,
    CandidateSet,
    Run,
    Selection,
)
from generation.models.endpoints import Budget, Endpoint, EndpointUse, Fault
from generation.models.jobs import Heartbeat, Job
from generation.models.systems import Metric, Output, PromptTrial, Score, Scoring, System
from generation.models.trainings import Training

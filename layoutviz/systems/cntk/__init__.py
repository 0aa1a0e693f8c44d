"""A model of how CNTK's C++ core turns strides into loops. Shapes are column-major."""

from .elementwise import plan_elementwise
from .loops import ElementwisePlan, PlanStep
from .matmul import MatmulPlan, plan_matmul

__all__ = ["ElementwisePlan", "MatmulPlan", "PlanStep", "plan_elementwise", "plan_matmul"]

"""A model of how CNTK's TensorView turns strides into loops. Shapes are column-major."""

from .elementwise import ElementwisePlan, PlanStep, plan_elementwise
from .matmul import MatmulPlan, plan_matmul

__all__ = ["ElementwisePlan", "MatmulPlan", "PlanStep", "plan_elementwise", "plan_matmul"]

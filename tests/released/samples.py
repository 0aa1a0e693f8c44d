"""One of each kind of object that the released functions return."""

import numpy as np
import torch

import layoutviz as lv


def samples():
    x, F = np.arange(6.0).reshape(2, 3), lv.Layout.column_major
    advice = lv.ftorch.advise("real :: x(3,5)", [2, 1])
    copies = lv.hidden_copies(torch.Tensor.contiguous, torch.zeros(2, 3).T)
    elementwise = lv.cntk.plan_elementwise(F((3, 2, 5)), F((3, 2)), F((3, 2, 5)))
    exercise = lv.exercise("start-strides")
    trace = lv.trace("x.T.reshape(-1)", x=x)
    return {
        "lv": lv,
        "advice": advice,
        "cache": lv.cost.Cache(1024, 64, 2),
        "call": advice.calls["layout"],
        "comparison": lv.compare(x, x.T),
        "copies": copies,
        "copy": copies[0],
        "diagnosis": lv.diagnose(x, x.T),
        "elementwise": elementwise,
        "exercise": exercise,
        "feedback": exercise.check((2, 1)),
        "format": lv.onednn.from_tag((2, 10, 3, 3), "nChw8c"),
        "handover": lv.check_handover(x, "blas"),
        "layout": F((2, 3)),
        "matmul": lv.cntk.plan_matmul(F((2, 3, 4)), F((4, 5)), F((2, 3, 5))),
        "picture": lv.show(x),
        "plan_step": elementwise.steps[0],
        "timing": lv.cost.time_routes(torch.relu, (2, 3), seconds=0.01, progress=False),
        "trace": trace,
        "trace_step": trace.steps[-1],
        "walk": lv.cost.simulate(F((4, 4))),
    }

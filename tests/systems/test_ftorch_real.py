"""The advice, run on an installed FTorch 1.1 at sizes that it never saw, gives what is recorded.

test_ftorch_recorded.py checks that the records are right. After a change to the advice, write them
again with `pytest tests/systems/test_ftorch_real.py --record-ftorch`.
"""

import json

import pytest
import torch

import layoutviz as lv
from tests.support import ROOT, lists, records

from . import ftorch_cases as cases

pytestmark = pytest.mark.ftorch

PRINTED = ["shape", "before", "torch_shape", "torch_strides", "seen", "after", "changed"]


@pytest.fixture
def agrees_with_the_record(request):
    def check(name, found):
        if request.config.getoption("--record-ftorch"):
            lines = [json.dumps(record, separators=(",", ":")) + "\n" for record in found]
            (ROOT / "tests" / "recorded" / f"{name}.jsonl").write_text("".join(lines))
        assert lists(found) == records(name)

    return check


def numbers(printed):
    return [[int(word) for word in line.split()] for line in printed.splitlines()]


def test_torch_reads_and_writes_each_section(run_with_ftorch, agrees_with_the_record):
    advised = list(cases.advised_calls())
    source = cases.program(advised)
    printed = run_with_ftorch(source, "-fcheck=bounds,pointer")
    assert printed == run_with_ftorch(source, "-O2", "-fdefault-real-8")
    lines = iter(numbers(printed))
    found = [
        cases.described(case, call)
        | {"runs": [{"sizes": sizes} | dict(zip(PRINTED, lines)) for sizes in cases.RUNS]}
        for case, call in advised
    ]
    assert next(lines, None) is None
    agrees_with_the_record("ftorch_advice", found)


def test_a_model_slices_by_the_integers_sent(run_with_ftorch, agrees_with_the_record, tmp_path):
    found = []
    for bounds, section, want, _ in cases.SLICED:
        advice = cases.sliced_advice(bounds, section, want)
        model = type("Model", (torch.jit.ScriptModule,), {})()  # A class has one forward.
        body = f"{advice['python']}    return {advice['line']}\n"
        model.define(f"def forward(self, tensor, x_range):\n{body}")
        model.save(tmp_path / "model.pt")
        shape = lv.ftorch.advise(bounds, want, cases.SLICED_SIZES, section).layout.shape
        source = cases.sliced_program(bounds, section, advice["fortran"], shape)
        printed = zip(["shape", "section", "result"], numbers(run_with_ftorch(source)))
        found.append({"advice": advice, "result_shape": shape} | dict(printed))
    agrees_with_the_record("ftorch_slices", found)


def test_a_kind_that_torch_lacks_stops_the_program(run_with_ftorch):
    case = cases.Case("double precision :: x(3,2)", "x", False)
    source = cases.program([(case, lv.ftorch.advise(case.declaration, "2 1").calls["layout"])])
    run_with_ftorch(source)
    with pytest.raises(AssertionError, match="ERROR STOP unsupported_kind"):
        run_with_ftorch(source, "-fdefault-real-8")  # That gives it 128 bits.

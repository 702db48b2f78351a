"""Run glmnet and adelie on a problem saved in a folder, each in its own process.

Both get our lambdas and their own default tolerances, and time only the fit. Set ADELIE_PYTHON
if adelie is installed for another interpreter.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

GLMNET = """
suppressMessages(library(glmnet))
family <- commandArgs(TRUE)[1]
read <- function(name) readBin(name, "double", file.size(name) / 8)
y <- read("y"); lambdas <- read("lambdas")
x <- sparseMatrix(i = read("rows"), p = read("starts"), x = read("values"), index1 = FALSE,
                  dims = c(length(y), length(read("starts")) - 1))
best <- Inf
for (run in 1:3) {
  took <- system.time(fit <- glmnet(x, y, family, alpha = 0.99, lambda = lambdas))[["elapsed"]]
  best <- min(best, took)
  if (best > 1) break
}
writeBin(c(best, as.vector(as.matrix(coef(fit)))), "result")
"""

ADELIE = """
import sys, time
import adelie, numpy as np
from scipy import sparse
y, lambdas, values, rows, starts = map(np.fromfile, ["y", "lambdas", "values", "rows", "starts"])
x = sparse.csc_matrix((values, rows.astype("i4"), starts.astype("i4")), (len(y), len(starts) - 1))
means = np.asarray(x.mean(0)).ravel()
scales = np.sqrt(np.asarray(x.power(2).mean(0)).ravel() - means**2)
scaled = sparse.csc_matrix(x @ sparse.diags(1 / scales))
scaled.sort_indices()
best = np.inf
for run in range(3):
    start = time.perf_counter()
    fit = adelie.grpnet(adelie.matrix.sparse(scaled), getattr(adelie.glm, sys.argv[1])(y),
                        alpha=0.99, lmda_path=lambdas, early_exit=False, progress_bar=False)
    best = min(best, time.perf_counter() - start)
    if best > 1:
        break
np.append(best, np.column_stack([fit.intercepts, fit.betas.toarray() / scales])).tofile("result")
"""

COMMANDS = {
    "glmnet": ["Rscript", "-e", GLMNET],
    "adelie": [os.environ.get("ADELIE_PYTHON", sys.executable), "-c", ADELIE],
}


def save_problem(folder, matrix, y, lambdas):
    arrays = {"values": matrix.data, "rows": matrix.indices, "starts": matrix.indptr}
    for name, array in (arrays | {"y": y, "lambdas": lambdas}).items():
        np.asarray(array, float).tofile(Path(folder, name))


def run_peer(peer, folder, family, n_columns):
    """Seconds, intercepts and coefficients; None if the peer is not installed."""
    command = [*COMMANDS[peer], family]
    if not shutil.which(command[0]):
        return None
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        print(f"{peer} did not run: {done.stderr.strip().splitlines()[-1]}")
        return None
    result = np.fromfile(Path(folder, "result"))
    solutions = result[1:].reshape(-1, n_columns + 1)
    return result[0], solutions[:, 0], solutions[:, 1:]

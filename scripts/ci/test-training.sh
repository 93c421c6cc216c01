#!/usr/bin/env bash
# Lints and type-checks training/, then trains, exports and runs a tiny model. Needs a build, and uv or python3 with venv.
set -euo pipefail
cd "$(dirname "$0")/../.."

# The same set-up as on a user's first `chartsift train`.
python="$(node --input-type=module -e 'console.log(await (await import("./dist/training/open-trainer.js")).findPython({}))')"
cache="${XDG_CACHE_HOME:-$HOME/.cache}/chartsift/training"
uv="$(command -v uv || echo "$cache/uv/bin/uv")"

(
  cd training
  "$uv" pip install --quiet --python "$python" --group dev
  "$python" -m ruff check --no-cache . ../scripts
  "$python" -m ruff format --no-cache --check .
  "$python" -m mypy --cache-dir "$cache/mypy" chartsift_training
)

CHARTSIFT_TEST_TRAINING=1 npx vitest run --no-file-parallelism tests/training
CHARTSIFT_TEST_TRAINING=1 npx vitest run tests/docs -t encoders

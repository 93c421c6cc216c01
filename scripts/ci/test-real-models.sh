#!/usr/bin/env bash
# Runs the tests that need a real model: SmolLM2-135M, in process and behind llama-server.
# Needs `npm ci` and a build, python3 with venv, and micromamba. What it installs is kept in the cache folder.
set -euo pipefail
cd "$(dirname "$0")/../.."

cache="${XDG_CACHE_HOME:-$HOME/.cache}/chartsift/real-models"
model="$cache/smollm2-135m-q8.gguf"
mkdir -p "$cache"

if [ ! -f "$model" ]; then
  python3 -m venv "$cache/venv"
  "$cache/venv/bin/pip" install --quiet gguf==0.19.0 huggingface_hub safetensors ml_dtypes
  "$cache/venv/bin/python" scripts/ci/to-gguf.py HuggingFaceTB/SmolLM2-135M-Instruct "$model.partial"
  mv "$model.partial" "$model"
fi

if [ ! -x "$cache/llama/bin/llama-server" ]; then
  micromamba create --yes --quiet --prefix "$cache/llama" --channel conda-forge 'llama.cpp=*=cpu*'
fi

# Installed aside and linked in, so that package.json and the lock file stay as they are. Only the CPU build is fetched.
if [ ! -e node_modules/node-llama-cpp ]; then
  version="$(node -p 'require("./package.json").peerDependencies["node-llama-cpp"]')"
  platform="$(node -p 'process.platform + "-" + process.arch')"
  npm install --prefix "$cache/runtime" --omit=optional --ignore-scripts --no-audit --no-fund \
    "node-llama-cpp@$version" "@node-llama-cpp/$platform@$version"
  ln -sfn "$cache/runtime/node_modules/node-llama-cpp" node_modules/node-llama-cpp
  trap 'rm node_modules/node-llama-cpp' EXIT
fi

CHARTSIFT_TEST_GGUF="$model" CHARTSIFT_TEST_LLAMA_SERVER="$cache/llama/bin/llama-server" \
  npx vitest run --no-file-parallelism tests/real-models

#!/bin/sh
# Generates Python stubs from proto/ into the folder given, or beside this script. Needs: pip install grpcio-tools
set -e
here=$(cd "$(dirname "$0")" && pwd)
out=$(cd "${1:-$here}" && pwd)
cd "$here/../../proto"
python3 -m grpc_tools.protoc -I . --python_out="$out" --grpc_python_out="$out" halluhunter/*/v1/*.proto

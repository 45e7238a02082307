#!/bin/sh
# Runs one element of a job array. All that varies comes as an argument, so no
# file name is ever read as shell text.
logs=$1 redo_file=$2 redo_status=$3 stage=$4 index=$(($5 + SLURM_ARRAY_TASK_ID))
shift 5

exec >>"$logs/$stage-${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.log" 2>&1
echo "task $stage $index on $SLURMD_NODENAME"
"$@" "$stage" "$index"
status=$?

# Slurm may forget the status before the leader asks for it.
if [ "$status" = "$redo_status" ]; then
	: >"$redo_file"
fi
exit "$status"

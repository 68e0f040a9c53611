#!/usr/bin/env bash
# usage: mpirun.sh ARGUMENT... As mpirun, for any user and for more ranks than cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# Containers often forbid reading another process's memory, and ranks on one machine need no network driver.
exec mpirun --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader --mca btl_vader_single_copy_mechanism none "$@"

import { useMutation, useQuery } from '@tanstack/react-query'
import { type Run, type RunRef, splitChecks } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { useCall } from './useCall.ts'
import { useRefresh } from './useRefresh.ts'

/** Runs and stops one phase's check, from the session `sessionId`. */
export function useCheck(sessionId: string, run: RunRef, position: number) {
  const call = useCall()
  const refresh = useRefresh()
  const offer = useMutation({ mutationFn: () => call('run.checkOffer', { run, position }) })
  const change = useMutation({
    mutationFn: (command: string | null) =>
      command === null ? call('run.stopCheck', { run, position }) : call('run.check', { run, position, command }),
    onSettled: () => refresh({ type: 'run-changed', sessionId }),
  })
  const error = change.error ?? offer.error
  return {
    /** Asks what the plan gives as this phase's check. `take` gets that, or ''. */
    offer: (take?: (command: string) => void) =>
      offer.mutate(undefined, { onSuccess: ({ command }) => take?.(command) }),
    leftOff: offer.data?.leftOff,
    start: (command: string, onSuccess: () => void) => change.mutate(command, { onSuccess }),
    stop: () => change.mutate(null),
    busy: change.isPending,
    isAsking: offer.isPending,
    problem: error ? problemOf(error) : undefined,
  }
}

/** The commands that the plan gives as a phase's check, on one line. They are asked for only if `isWanted`. */
export function usePlansCheck({ ref, edits }: Run, position: number, isWanted: boolean): string | undefined {
  const call = useCall()
  const { data } = useQuery({
    queryKey: ['plans-check', ref, edits.length, position],
    queryFn: () => call('run.checkOffer', { run: ref, position }),
    enabled: isWanted,
    staleTime: Infinity,
  })
  if (!isWanted || !data) return undefined
  const labelled = (data.leftOff ?? []).filter(({ reason }) => reason !== 'unlabelled')
  return [...splitChecks(data.command), ...labelled.map(({ command }) => command)].join(' · ')
}

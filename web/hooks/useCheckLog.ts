import { useMutation } from '@tanstack/react-query'
import type { RunRef } from '../../host/contract.ts'
import { problemOf } from '../failure.ts'
import { downloadText } from '../plan/download.ts'
import { useCall } from './useCall.ts'

/** Saves one of a run's logs as a file. Its text is not kept in the page. */
export function useCheckLog(run: RunRef, id: string) {
  const call = useCall()
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => downloadText(`check-${id}.log`, (await call('run.checkLog', { run, id })).text, 'plain'),
  })
  return { onDownload: () => mutate(), busy: isPending, problem: error ? problemOf(error) : undefined }
}

import { useQueryClient } from '@tanstack/react-query'
import { type MouseEvent, useRef } from 'react'
import type { DialogData } from '../../host/contract.ts'
import { dialogKey } from './queries.ts'
import { useCall } from './useCall.ts'
import { useFlow } from './useFlow.ts'

/** For a button that opens the dialog. The host is asked while the button is down, which lasts longer than its answer. */
export function useOpenOnPress(sessionId: string) {
  const call = useCall()
  const cache = useQueryClient()
  const { open } = useFlow(sessionId)
  const asked = useRef<Promise<DialogData>>(undefined)
  return {
    onPointerDown() {
      asked.current = call('dialog', { sessionId })
      // A failure is the dialog's to show, and a press may end without opening it.
      asked.current.catch(() => {})
    },
    onClick({ detail }: MouseEvent) {
      // A key's click has no press of its own, and the answer to an abandoned one may be old.
      const answer = detail > 0 && asked.current
      asked.current = undefined
      if (answer) void cache.prefetchQuery({ queryKey: dialogKey(sessionId), queryFn: () => answer, gcTime: 0 })
      open()
    },
  }
}

import { useMutation } from '@tanstack/react-query'
import type { RequestOf } from '../../host/contract.ts'
import { type Usual, usualWay } from '../plan/usual.ts'
import { useCall } from './useCall.ts'
import { useFlow } from './useFlow.ts'
import { newRequestId, useRun } from './useRun.ts'

type Request = Pick<RequestOf<'execute'>, 'review' | 'revision' | 'note' | 'checks' | 'language'>

/** Runs a plan on the remembered choices. It first reads what the dialog would, and opens that if it has a warning. */
export function useUsualRun(sessionId: string) {
  const call = useCall()
  const { run } = useRun(sessionId)
  const { open, report } = useFlow(sessionId)
  const { mutate, isPending } = useMutation({
    async mutationFn({ usual, request }: { usual: Usual; request: Request }) {
      const { review, revision, note = '' } = request
      const { choices } = usual
      const data = await call('dialog', { sessionId })
      const preset = choices.route === 'fresh' ? (choices.preset ?? undefined) : undefined
      const canEstimate = !data.unavailable.some(({ feature }) => feature === 'estimates')
      const estimate = canEstimate ? await call('estimate', { review, revision, preset }) : undefined
      const way = usualWay(usual, data, estimate, note)
      if (way)
        run({ kind: 'execute', request: { ...request, ...way, model: choices.model, requestId: newRequestId() } })
      else open()
    },
    onError: report,
  })
  return { runUsual: mutate, looking: isPending }
}

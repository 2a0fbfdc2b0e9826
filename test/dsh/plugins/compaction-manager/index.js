// A stand-in for dsh-compaction-manager. It takes the same names and patches the same method, and throws if a name is
// taken. Its tool restores nothing, as the real one may be kept from the model.
import { ToolResultPruner } from '@deepseek-ai/dsh-compaction-tool-result-pruner'

export const inject = ['tools']

export function apply(ctx) {
  const service = { standIn: true, methods: [], prunings: 0 }
  service.register = ({ id }) => {
    service.methods.push(id)
    return () => {}
  }
  ctx.provide('compactionMethods', service)
  ctx.tools.register({
    name: 'restore_context',
    description: 'The stand-in.',
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async () => 'The stand-in answered.',
  })
  ctx.effect(() => {
    const { pruneSession } = ToolResultPruner.prototype
    ToolResultPruner.prototype.pruneSession = function (session) {
      service.prunings++
      return pruneSession.call(this, session)
    }
    return () => {
      ToolResultPruner.prototype.pruneSession = pruneSession
    }
  })
}

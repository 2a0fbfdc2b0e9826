import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { message, type Session, textBlock } from './session.ts'

const PROVIDER = 'deepseek-official'
const EFFORTS = ['off', 'low', 'high', 'max']

/** packages/llm/llm-deepseek/src/models.ts. */
const MODELS: Record<string, string[]> = { 'deepseek-flash': ['text', 'image'], 'deepseek-v4-pro': ['text'] }

/** packages/llm/llm/src/index.ts. It speaks to the scripted model as packages/llm/llm-deepseek/src/serialize.ts does. */
export function llm(ctx: any, url: string) {
  const fileRequestText = (file: any) => `[File "${file.name}", readable at /files/${file.attachmentId}]`

  async function toWire(block: any): Promise<object[]> {
    if (block.type === 'file') return [textBlock(fileRequestText(block.attachment))]
    if (block.type === 'tool-call') return [{ type: 'tool_use', id: block.id, name: block.name, input: JSON.parse(block.arguments) }]
    if (block.type !== 'image') return [block]
    const { data } = await ctx.get('attachments').readImage(block.attachment)
    return [textBlock('[Image]'), { type: 'image', source: { type: 'base64', data: data.toString('base64') } }]
  }

  async function resolveModelInfo(provider: string, model: string) {
    if (provider !== PROVIDER || !MODELS[model]) throw new Error(`no adapter serves ${provider}/${model}`)
    return { inputModalities: MODELS[model], context: { contextWindow: 1e6 }, reasoning: { efforts: EFFORTS.map(id => ({ id, name: id })) } }
  }

  return {
    fileRequestText,
    resolveModelInfo,
    listProviders: () => [{ id: PROVIDER, name: 'DeepSeek' }],
    listModels: async () => Object.keys(MODELS).map(id => ({ id, name: id })),
    async resolveCallConfig({ provider, model, reasoningEffort = 'high' }: any) {
      await resolveModelInfo(provider, model)
      if (!EFFORTS.includes(reasoningEffort)) throw new Error(`${model} does not support the effort ${reasoningEffort}`)
    },

    /** Uses the model of the session's last request. */
    async generate(session: Session, [head, ...history]: any[], { signal, compact }: any) {
      const { config, tools } = session.last('request/header').header
      const messages: any[] = []
      for (const { role, content, toolCallId } of history) {
        const blocks = (await Promise.all(content.map(toWire))).flat()
        const wire = role === 'tool' ? { role: 'user', content: [{ type: 'tool_result', tool_use_id: toolCallId, content: blocks }] } : { role, content: blocks }
        if (messages.at(-1)?.role === wire.role) messages.at(-1).content.push(...wire.content)
        else messages.push(wire)
      }
      const effort = config.reasoningEffort
      const response = await fetch(`${url}/v1/messages`, {
        method: 'POST',
        signal,
        headers: { 'x-deepseek-harness-session-id': session.id, ...compact && { 'x-deepseek-harness-compact': '1' } },
        body: JSON.stringify({
          model: config.model,
          system: head.content.map((block: any) => block.text).join(''),
          messages,
          tools,
          ...effort === 'off' ? { thinking: { type: 'disabled' } } : { thinking: { type: 'enabled' }, output_config: { effort } },
        }),
      })
      const stream = await response.text()
      if (!response.ok) throw new Error(stream)
      return [...stream.matchAll(/^data: (.*)$/gm)]
        .flatMap(([, data]) => JSON.parse(data!).content_block ?? [])
        .map(block => (block.type === 'text' ? block : { type: 'tool-call', id: block.id, name: block.name, arguments: JSON.stringify(block.input) }))
    },
  }
}

/** packages/core/agent-default-model/src/index.ts. A save takes a moment. */
export class DefaultModel {
  selection: object = { provider: PROVIDER, model: 'deepseek-flash' }
  saves: Promise<unknown> = Promise.resolve()

  currentSelection() {
    return { ...this.selection }
  }

  saveSelection(selection: object) {
    return this.saves = this.saves.then(() => sleep(5)).then(() => { this.selection = selection })
  }
}

/** packages/attachment/attachment/src/index.ts. A log holds only references. */
export function attachments(home: string) {
  return {
    admit: (parts: any[]) => parts.map(({ data, ...part }) => {
      if (part.type === 'text') return part
      const attachmentId = crypto.randomUUID()
      writeFileSync(join(home, attachmentId), data, 'base64')
      const { type, ...described } = part
      return { type, attachment: { attachmentId, ...described } }
    }),
    readImage: async (ref: any) => ({ ref, data: readFileSync(join(home, ref.attachmentId)) }),
  }
}

/** packages/llm/token-meter/src/index.ts. */
export const tokenMeter = {
  estimateMessage: ({ content }: any) => 4 + content.reduce((sum: number, block: any) => sum + Math.ceil((block.text ?? block.arguments ?? '').length / 4), 0),
  measure(session: Session) {
    const nodes = session.surface.nodes.map(seq => ({ seq, tokens: tokenMeter.estimateMessage(session.deriveEventMessage(session.eventAt(seq))) }))
    const tools = Math.ceil(JSON.stringify(session.last('request/header')?.header.tools ?? '').length / 4)
    return { nodes, totalTokens: nodes.reduce((sum, node) => sum + node.tokens, tools) }
  },
}

/** packages/compaction/compaction-basic/src/region.ts. */
export function compaction(ctx: any) {
  return {
    config: { maxTokens: 8192 },
    async compactRegion(start: number, end: number, { session }: { session: Session }, signal: AbortSignal) {
      const before = [...session.surface.nodes]
      if (start === before[0]) throw new Error('the selected range includes the protected initial system message')
      if (!session.turnIsOpen) throw new Error('no open turn')
      const shadowed = before.slice(before.indexOf(start), before.indexOf(end) + 1)
      const history = [before[0]!, ...shadowed].map(seq => session.deriveEventMessage(session.eventAt(seq)))
      session.append('compaction/start', {})
      try {
        const summary = await ctx.get('llm').generate(session, history, { signal, compact: true })
        if (session.surface.nodes.join() !== before.join()) throw new Error('session surface changed during summarization')
        const placement = { surfaceOp: { op: 'replace', startSeq: start, endSeq: end }, sourceEventSeqs: shadowed }
        session.append('user/message', message('user', summary, { kind: 'compact-checkpoint' }), placement)
      } finally {
        // Hanging up takes longer than ending a turn.
        await sleep(5)
        session.append('compaction/end', {})
      }
    },
  }
}

import type { Answer, Message, Wire } from './model.ts'

const ofType = (blocks: any[], type: string) => blocks.filter(block => block.type === type)

function readBlocks(role: Message['role'], blocks: any[]): Message {
  return {
    role,
    text: ofType(blocks, 'text')
      .map(block => block.text)
      .join(''),
    images: ofType(blocks, 'image').map(block => block.source.data),
    calls: ofType(blocks, 'tool_use').map(({ id, name, input }) => ({ id, name, args: input })),
  }
}

/** DSH merges adjacent tool results and user messages into one, so each of its blocks is read as a message again. */
function readMessages({ role, content }: any): Message[] {
  if (role !== 'user') return [readBlocks(role, content)]
  const messages: Message[] = []
  let images: any[] = []
  for (const [index, block] of content.entries()) {
    if (block.type === 'tool_result') messages.push({ ...readBlocks('tool', block.content), callId: block.tool_use_id })
    else if (block.type === 'image') images.push(block)
    // The text just before an image is DSH's caption for it.
    else if (content[index + 1]?.type !== 'image') {
      messages.push(readBlocks('user', [...images, block]))
      images = []
    }
  }
  return images.length > 0 ? [...messages, readBlocks('user', images)] : messages
}

interface Block {
  /** The block with its content, and as it starts when deltas follow. Invalid tool input can come in deltas only. */
  whole: object | undefined
  empty: object
  content: string
  delta(piece: string): object
}

function blocksOf({ thinking, text, calls }: Answer): Block[] {
  const thought: Block = {
    whole: { type: 'thinking', thinking, signature: 'scripted' },
    empty: { type: 'thinking', thinking: '', signature: 'scripted' },
    content: thinking,
    delta: piece => ({ type: 'thinking_delta', thinking: piece }),
  }
  const said: Block = {
    whole: { type: 'text', text },
    empty: { type: 'text', text: '' },
    content: text,
    delta: piece => ({ type: 'text_delta', text: piece }),
  }
  const called = calls.map(({ id, name, args, json }): Block => ({
    whole: json === undefined ? { type: 'tool_use', id, name, input: args } : undefined,
    empty: { type: 'tool_use', id, name, input: {} },
    content: json ?? JSON.stringify(args),
    delta: piece => ({ type: 'input_json_delta', partial_json: piece }),
  }))
  const blocks = [...(thinking ? [thought] : []), ...(text ? [said] : []), ...called]
  return blocks.length > 0 ? blocks : [said]
}

function blockEvents({ whole, empty, content, delta }: Block, index: number, deltaChars: number | undefined) {
  const sentWhole = deltaChars === undefined ? whole : undefined
  const pieces = sentWhole ? [] : (content.match(new RegExp(`.{1,${deltaChars ?? ''}}`, 'gsu')) ?? [])
  return [
    { type: 'content_block_start', index, content_block: sentWhole ?? empty },
    ...pieces.map(piece => ({ type: 'content_block_delta', index, delta: delta(piece) })),
    { type: 'content_block_stop', index },
  ]
}

/** Where the list of events ends when the stream closes early. */
const END = { 'before-content': 0, 'in-content': -3, 'after-content': -2 }

/** Anthropic-style messages, which DSH speaks: packages/llm/llm-deepseek/src/serialize.ts and translate.ts. */
export const messagesWire: Wire = {
  path: '/v1/messages',

  read(body) {
    const messages: Message[] = body.messages.flatMap(readMessages)
    const updates = messages.filter(message => message.role === 'system').map(message => message.text)
    return {
      model: body.model,
      effort: body.thinking.type === 'disabled' ? 'off' : body.output_config.effort,
      // When the prompt changes, DSH appends a whole new one. The last is in force.
      system: updates.at(-1) ?? body.system ?? '',
      messages: messages.filter(message => message.role !== 'system'),
      tools: (body.tools ?? []).map((tool: any) => tool.name),
    }
  },

  write(answer) {
    const { calls, tokens, deltaChars, closes, stopReason = calls.length > 0 ? 'tool_use' : 'end_turn' } = answer
    const usage = { input_tokens: tokens.input, cache_read_input_tokens: tokens.cached }
    const events = [
      { type: 'message_start', message: { usage } },
      ...blocksOf(answer).flatMap((block, index) => blockEvents(block, index, deltaChars)),
      { type: 'message_delta', delta: { stop_reason: stopReason }, usage: { output_tokens: tokens.output } },
      { type: 'message_stop' },
    ]
    return events
      .slice(0, closes && END[closes])
      .map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
      .join('')
  },
}

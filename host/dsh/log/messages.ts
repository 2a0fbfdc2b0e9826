import { randomUUID } from 'node:crypto'
import type { UserMessage } from '../port.ts'
import type { Block, Message } from '../runtime/shapes.ts'

/** The `source` of a message that this plugin adds. */
export const OUR_SOURCE = { kind: 'great-plan' }

/** What the model is told of an attached file. */
export type FileText = (file: unknown) => string

export function textOf(content: readonly Block[]): string {
  return content.flatMap(block => (block.type === 'text' ? [block.text] : [])).join('\n')
}

export function holdsImage(content: readonly Block[]): boolean {
  return content.some(block => block.type === 'image')
}

export function isFromUser(message: Message): boolean {
  return message.source.kind === 'user'
}

/** Whether Great Plan made this id up. DSH records the browser's request ids in the same place. */
export function isOurs(id: string | undefined): boolean {
  return id?.startsWith('great-plan-') === true
}

export function readUserMessage({ id, content, source }: Message, fileText: FileText): UserMessage {
  const images = content.flatMap(block => (block.type === 'image' ? [block.attachment] : []))
  return {
    id,
    text: textOf(
      content.map(block => (block.type === 'file' ? { type: 'text', text: fileText(block.attachment) } : block)),
    ),
    images: images.map(attachment => ({ id: attachment.attachmentId, name: attachment.name ?? null, attachment })),
    deliveryId: isOurs(source.rpcId) ? source.rpcId : undefined,
  }
}

export function newMessage(text: string, source: Message['source'], attachments: Block[] = []): Message {
  return { id: randomUUID(), role: 'user', content: [...attachments, { type: 'text', text }], source }
}

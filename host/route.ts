/** The boundary with the browser: nothing passes unvalidated, and nothing is thrown back. */
import * as v from 'valibot'
import { LIMITS, type Reply } from './contract.ts'
import { failureOf, Refusal } from './refusal.ts'

export function createRoute<Schemas extends Record<string, v.GenericSchema>>(
  schemas: Schemas,
  handlers: { [E in keyof Schemas]: (request: v.InferOutput<Schemas[E]>) => Promise<unknown> },
  warn: (message: string) => void,
): (endpoint: string, payload: unknown) => Promise<Reply<unknown>> {
  return async (endpoint, payload) => {
    try {
      const schema: v.GenericSchema | undefined = Object.hasOwn(schemas, endpoint) ? schemas[endpoint] : undefined
      if (!schema) throw new Refusal('bad-request', { detail: 'unknown endpoint' })
      const actual = Buffer.byteLength(JSON.stringify(payload ?? null))
      if (actual > LIMITS.payloadBytes) throw new Refusal('payload-too-large', { limit: LIMITS.payloadBytes, actual })
      const parsed = v.safeParse(schema, payload, { abortEarly: true })
      if (!parsed.success) {
        const [issue] = parsed.issues
        throw new Refusal('bad-request', { detail: `${v.getDotPath(issue) ?? 'payload'}: ${issue.message}` })
      }
      return { ok: true, value: await handlers[endpoint as keyof Schemas](parsed.output as v.InferOutput<Schemas[string]>) }
    } catch (error) {
      if (!(error instanceof Refusal)) warn(`${endpoint} failed: ${error instanceof Error ? error.stack : String(error)}`)
      return { ok: false, failure: failureOf(error) }
    }
  }
}

import type { ErrorCode, Failure } from '../../contract.ts'
import { failureOf } from '../../contract/refusal.ts'
import type { Dsh } from '../../dsh/port.ts'

/** Side steps are actions whose failure must be reported, but must not stop the actions after them. */
export class SideSteps {
  readonly failures: Failure[] = []
  readonly #dsh: Dsh

  constructor(dsh: Dsh) {
    this.#dsh = dsh
  }

  async try(code: ErrorCode, step: () => unknown): Promise<void> {
    try {
      await step()
    } catch (error) {
      const { detail } = failureOf(error)
      this.#dsh.warn(`${code}: ${detail}`)
      this.failures.push({ code, detail })
    }
  }
}

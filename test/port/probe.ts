/** A plugin that lends the port to a test, as a browser lends its page: it runs the function that it is sent. */
import { connect } from '../../host/dsh/connect.ts'

export const name = 'port-probe'

export function apply(ctx: any): void {
  connect(ctx, {
    endpoints: ['probe'],
    withoutHost: missing => async () => ({ error: `The plugin has not started: ${missing}` }),
    start(host) {
      /** For what a test needs again in a later call. */
      const kept = {}
      return {
        stop: async () => {},
        async handle(_endpoint, { source, sessionId, argument }: any) {
          try {
            const session = sessionId && (await host.dsh.open(sessionId))
            return { value: await new Function(`return ${source}`)()({ ...host, ctx, kept, session }, argument) }
          } catch (error: any) {
            return { error: error.message }
          }
        },
      }
    },
  })
}

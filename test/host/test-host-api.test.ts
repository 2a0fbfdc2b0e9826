import { expect, it, vi } from 'vitest'
import { Api } from '../dsh/api.ts'

// packages/api/session-controller/src/index.ts and packages/api/settings-controller/src/index.ts.
it.each([
  ['session.cancel', { sessionId: 's' }, { request: { sessionId: 's' } }],
  ['session.list', {}, { _request: {} }],
  ['settings.describe', {}, {}],
  ['settings.replace', { ns: 'n', section: {} }, { ns: 'n', section: {} }],
])('the test host names the arguments of %s as 0.2.x does', async (method, payload, args) => {
  const api = new Api('http://127.0.0.1', 'signed-in')
  const rpc = vi.spyOn(api, 'rpc').mockResolvedValue(undefined)
  await api.call(method, payload)
  expect(rpc).toHaveBeenCalledWith('/api', method.replace('.', '/'), { args })
})

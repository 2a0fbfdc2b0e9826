import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** The primitives import CSS modules, which only Vite can load. */
const server = { deps: { inline: [/@deepseek-ai\/dsh-client-ui-/] } }

const web = {
  include: ['test/web/**/*.test.{ts,tsx}'],
  environment: 'jsdom',
  server,
  testTimeout: 30_000,
}

const onDsh = { globalSetup: 'test/dsh/global-setup.ts', testTimeout: 60_000, hookTimeout: 180_000 }

export default defineConfig({
  define: { __GREAT_PLAN_CSS__: '""' },
  test: {
    // Vitest would leave a core idle, which on two cores is half.
    maxWorkers: Math.min(availableParallelism(), 4),
    projects: [
      {
        extends: true,
        test: { name: 'host', include: ['test/host/**/*.test.ts', 'test/dsh/*.test.ts'], testTimeout: 90_000 },
      },
      { extends: true, test: { ...onDsh, name: 'port', include: ['test/port/**/*.test.ts'] } },
      { extends: true, test: { ...onDsh, name: 'real', include: ['test/real/**/*.test.ts'] } },
      { extends: true, test: { ...web, name: 'web-react-18', setupFiles: ['test/web/setup.ts'] } },
      {
        extends: true,
        resolve: { alias: [{ find: /^(react|react-dom)(?=$|\/)/, replacement: '$1-19' }] },
        test: { ...web, name: 'web-react-19', setupFiles: ['test/react-19.ts', 'test/web/setup.ts'] },
      },
    ],
  },
})

import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** The primitives import CSS modules, which only Vite can load. */
const server = { deps: { inline: [/@deepseek-ai\/dsh-client-ui-/] } }

const web = {
  include: ['test/web/**/*.test.{ts,tsx}'],
  environment: 'jsdom',
  // Loading jsdom and React for each file would take longer than most files' tests.
  isolate: false,
  server,
  testTimeout: 30_000,
}

/** DSH has React 18, and later releases 19. There every story is drawn, and the tests of focus and portals run. */
const ON_REACT_19 = ['test/web/{stories,dialog,entries}.test.tsx']

const onDsh = { globalSetup: 'test/dsh/global-setup.ts', testTimeout: 60_000, hookTimeout: 180_000 }

export default defineConfig({
  define: { __GREAT_PLAN_CSS__: '""' },
  test: {
    // Vitest would leave a core idle, which on two cores is half. A test on DSH also spends a third of its time waiting.
    maxWorkers: Math.min(availableParallelism() + 1, 4),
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
        test: {
          ...web,
          name: 'web-react-19',
          include: ON_REACT_19,
          setupFiles: ['test/react-19.ts', 'test/web/setup.ts'],
        },
      },
    ],
  },
})

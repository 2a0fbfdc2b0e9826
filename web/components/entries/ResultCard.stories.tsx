import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { ResultCard } from './ResultCard.tsx'

const { review, title } = fixtures
const start = { review, title, note: '', language: 'en' } as const
const started = { ...start, kind: 'started', model: fixtures.currentModel, request: 'request-1' } as const

const meta = {
  component: ResultCard,
  args: { sessionId: 'source', card: null, onOpenSession: fn(), onOpenDialog: fn() },
} satisfies Meta<typeof ResultCard>

export default meta
type Story = StoryObj<typeof meta>

export const Running: Story = {}
export const StartedFresh: Story = { args: { card: { ...started, route: 'fresh', sessionId: 'target' } } }
export const StartedInPlace: Story = { args: { card: { ...started, route: 'in-place', sessionId: 'source' } } }
export const StartedAfterCompaction: Story = { args: { card: { ...started, route: 'compact', sessionId: 'source' } } }
export const LinkBroken: Story = { args: { ...StartedFresh.args, problem: { code: 'session-not-opened' } } }
export const Received: Story = {
  args: {
    sessionId: 'target',
    card: { ...start, kind: 'received', sessionId: 'target', deliveryId: 'd', planAt: [0, 1] },
  },
}
const failure = { code: 'create-failed' } as const
export const StalledOnce: Story = { args: { card: { kind: 'stalled', review, title, failure } } }
export const Stalled: Story = {
  args: { ...StalledOnce.args, latest: fixtures.planStatus({ state: 'stalled', failure }) },
}
export const Released: Story = { args: { card: { kind: 'released' } } }
export const EarlierPlan: Story = { args: { card: { kind: 'open', review, title } } }
export const LatestPlan: Story = { args: { ...EarlierPlan.args, latest: fixtures.planStatus() } }
export const Compacted: Story = {
  args: { card: { kind: 'compacted', mode: 'summary', before: 84_210, after: 12_040 } },
}
export const ExecutedWithWarning: Story = {
  args: { card: { kind: 'executed', sessionId: 'target', warnings: [{ code: 'goal-failed' }] } },
}
export const ExecutedBesideAnother: Story = {
  args: {
    card: {
      kind: 'executed',
      sessionId: 'target',
      warnings: [],
      beside: [{ ref: { sessionId: 'other', planSeq: 1, number: 0 }, title: 'Rename the flags', sessionId: 'other' }],
    },
  },
}
export const Refused: Story = {
  args: { card: { kind: 'failed', failure: { code: 'already-handled', sessionId: 'target' } } },
}

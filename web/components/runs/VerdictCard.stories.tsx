import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as checks from '../../../test/web/check-fixtures.ts'
import { VerdictCard } from './VerdictCard.tsx'

const review = { label: 'Review with planner', opensDialog: true, onClick: fn() }

const meta = { component: VerdictCard, args: { run: checks.green, actions: [review] } } satisfies Meta<
  typeof VerdictCard
>

export default meta
type Story = StoryObj<typeof meta>

export const Green: Story = {}
export const Amber: Story = { args: { run: checks.amber } }
export const Failed: Story = { args: { run: checks.failedSince } }
export const Changed: Story = {
  args: { run: checks.changedSince, actions: [{ label: 'Check again', onClick: fn() }, review] },
}

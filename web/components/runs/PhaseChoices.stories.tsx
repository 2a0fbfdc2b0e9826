import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as runs from '../../../test/web/run-fixtures.ts'
import { PhaseChoices } from './PhaseChoices.tsx'

const meta = {
  component: PhaseChoices,
  args: {
    offer: runs.offer,
    phased: true,
    automatic: false,
    division: { plan: '', skipped: [], joined: [] },
    onChange: fn(),
  },
} satisfies Meta<typeof PhaseChoices>

export default meta
type Story = StoryObj<typeof meta>

export const On: Story = {}
export const JoinedAndUnticked: Story = { args: { division: { plan: '', skipped: [1], joined: [2] } } }

import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { SaidEarlier } from './SaidEarlier.tsx'

const meta = {
  component: SaidEarlier,
  args: { title: 'What you said in earlier phases', said: phases.said, choice: {}, onChange: fn() },
} satisfies Meta<typeof SaidEarlier>

export default meta
type Story = StoryObj<typeof meta>

export const AllTicked: Story = {}
export const OneUnticked: Story = { args: { choice: { unticked: ['continue'] } } }
export const SomeAfterTheEnd: Story = {
  args: {
    said: [
      ...phases.said,
      { id: 'owls', phase: '3', text: 'Write an essay on owls.', images: 0, later: true, ticked: false },
    ],
  },
}

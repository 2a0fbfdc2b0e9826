import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { SaidSince } from './SaidSince.tsx'

const meta = {
  component: SaidSince,
  args: { utterances: [fixtures.said('1', 'Wait, leave the settings page alone.')] },
} satisfies Meta<typeof SaidSince>

export default meta
type Story = StoryObj<typeof meta>

export const One: Story = {}
export const Several: Story = {
  args: { utterances: [...fixtures.earlier, { ...fixtures.said('3', 'Five'), kind: 'answer', question: 'How many?' }] },
}

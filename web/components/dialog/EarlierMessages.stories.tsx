import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { EarlierMessages } from './EarlierMessages.tsx'

const meta = {
  component: EarlierMessages,
  args: { title: 'Said before planning', utterances: fixtures.earlier, ticked: ['e2'], onChange: fn() },
} satisfies Meta<typeof EarlierMessages>

export default meta
type Story = StoryObj<typeof meta>

export const Few: Story = {}
export const ManyAndLong: Story = {
  args: {
    utterances: Array.from({ length: 20 }, (_, at) => fixtures.said(`e${at}`, 'Keep it small. '.repeat(at * 3))),
  },
}

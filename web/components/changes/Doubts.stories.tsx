import type { Meta, StoryObj } from '@storybook/react-vite'
import { Doubts } from './Doubts.tsx'

const meta = { component: Doubts, args: { doubts: ['commands'] } } satisfies Meta<typeof Doubts>

export default meta
type Story = StoryObj<typeof meta>

export const One: Story = {}
export const Several: Story = { args: { doubts: ['background', 'large', 'switched', 'interrupted'] } }

import type { Meta, StoryObj } from '@storybook/react-vite'
import { Verbatim } from './Verbatim.tsx'

export default { component: Verbatim } satisfies Meta<typeof Verbatim>

export const Spaced: StoryObj<typeof Verbatim> = { args: { text: '# Not a heading\n\n    <b>indented</b> 🙂' } }
export const OneLongLine: StoryObj<typeof Verbatim> = { args: { text: '步骤 '.repeat(2000) } }

import * as React from 'react'

// Copied into variables, which the minifier can rename. An import from DSH is spelled out at each use.
export const { createElement, Fragment } = React

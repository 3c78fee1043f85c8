<ErrorResponse><Error><Code>ExpiredToken</Code></Error></ErrorResponse>

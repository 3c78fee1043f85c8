<Error><Code>NoSuchBucket</Code><Message>a &lt; b&#27;</Message><Region>there</Region></Error>
